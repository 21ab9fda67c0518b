package dev.caravan.applier.events;

import static java.util.Objects.requireNonNull;

import dev.caravan.cluster.ControlPlane;
import dev.caravan.cluster.log.Committed;
import dev.caravan.cluster.replica.LogTail;
import dev.caravan.metrics.Meters;
import dev.caravan.model.json.Json;
import dev.caravan.model.state.Commit;
import dev.caravan.protocol.KafkaAccess;
import dev.caravan.protocol.log.Batch;
import dev.caravan.web.event.Event;
import dev.caravan.web.event.EventTopic;
import dev.caravan.web.event.Events;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends events to Kafka from the stored cursors on, until anything fails. It never sends an event after one that was
 * lost, so a consumer may drop whatever is not past the last that it saw.
 */
final class EventRun implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventRun.class);
    private static final Duration CHECKPOINT = Duration.ofSeconds(1);

    /** Short of the megabyte that Kafka's brokers and clients take by default. */
    private static final int MAX_RECORD_BYTES = 900 << 10;

    private static final Timer DELAY =
            Meters.timer("caravan_event_delay", "From a commit until Kafka took one of its events.");

    private record Destination(String name, long published) {}

    private final Map<String, Uuid> topicIds;
    private final EventCursors cursors;
    private final Map<EventTopic, Destination> destinations = new EnumMap<>(EventTopic.class);
    private final LogTail<Committed>.Reader reader;
    private final KafkaProducer<String, byte[]> producer;
    private final Callback stopOnFailure = (_, failure) -> {
        if (failure != null) {
            fail(failure);
        }
    };
    private final Meters.Reporting lag;
    private volatile long flushedIndex;
    private volatile boolean ended;

    private EventRun(ControlPlane cluster, LogTail<Committed> tail, Map<String, Uuid> topicIds) {
        this.topicIds = topicIds;
        cursors = new EventCursors(cluster.database(), topicIds);
        Map<String, Long> published = cursors.load();
        for (EventTopic topic : EventTopic.onKafka()) {
            String name = EventPublisher.nameOf(topic);
            destinations.put(topic, new Destination(name, requireNonNull(published.get(name))));
        }
        reader = tail.from(
                Math.max(Collections.min(published.values()) + 1, cluster.log().oldestEventIndex()));
        producer = producer(cluster.settings().kafka());
        flushedIndex = reader.index();
        lag = Meters.report(readings -> readings.gauge(
                        "caravan_event_lag",
                        "Committed commands whose events Kafka had yet to take at the last checkpoint.")
                .add((double) Math.max(0, cluster.replica().current().index() - flushedIndex)));
    }

    static EventRun start(ControlPlane cluster, LogTail<Committed> tail, Map<String, Uuid> topicIds) {
        EventRun run = new EventRun(cluster, tail, topicIds);
        Thread.ofPlatform().daemon().name("publish-events").start(run::publish);
        return run;
    }

    boolean isSendingTo(Map<String, Uuid> present) {
        return !ended && topicIds.equals(present);
    }

    private static KafkaProducer<String, byte[]> producer(KafkaAccess access) {
        Map<String, Object> settings = access.clientSettings();
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 100);
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        settings.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 16L << 20);
        settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        // One request at a time, tried for as long as it takes, keeps the order. Repeats are the consumers' to drop.
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
        return new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
    }

    private void publish() {
        try {
            while (!ended) {
                long start = reader.index();
                long deadline = System.nanoTime() + CHECKPOINT.toNanos();
                while (!ended && System.nanoTime() - deadline < 0) {
                    reader.next(Duration.ofNanos(deadline - System.nanoTime())).ifPresent(this::send);
                }
                producer.flush();
                if (!ended && reader.index() > start) {
                    cursors.advanceTo(reader.index());
                    flushedIndex = reader.index();
                }
            }
        } catch (InterruptedException | RuntimeException failure) {
            fail(failure);
        }
    }

    /** A restore changes anything at all with no event of its own, so every consumer is told to read the state anew. */
    private void announceRestore(UUID term, Commit commit) {
        destinations.forEach((topic, destination) -> {
            if (commit.index() > destination.published()) {
                byte[] json = Json.API.writeValueAsBytes(new Event.Body(
                        topic.title(),
                        "SnapshotRestored",
                        "",
                        "",
                        List.of(),
                        commit.index(),
                        0,
                        term.toString(),
                        commit.time(),
                        null));
                for (PartitionInfo partition : producer.partitionsFor(destination.name())) {
                    var _ = producer.send(
                            new ProducerRecord<>(
                                    destination.name(),
                                    partition.partition(),
                                    commit.time().toEpochMilli(),
                                    "",
                                    json),
                            stopOnFailure);
                }
            }
        });
    }

    private void send(Committed committed) {
        long committedAt = reader.committedAt().toEpochMilli();
        Callback timed = (_, failure) -> {
            if (failure == null) {
                DELAY.record(System.currentTimeMillis() - committedAt, TimeUnit.MILLISECONDS);
            } else {
                fail(failure);
            }
        };
        if (committed.batch().restores()) {
            announceRestore(
                    committed.last().term(),
                    committed.batch().entries().getFirst().commit());
        }
        for (Batch.Entry entry : committed.batch().entries()) {
            Commit commit = entry.commit();
            for (Event event : Events.of(committed.last().term(), commit, entry.changes(), entry.notices())) {
                Destination topic = destinations.get(event.topic());
                if (topic != null && commit.index() > topic.published()) {
                    byte[] json = event.json().length > MAX_RECORD_BYTES ? event.jsonWithoutPayload() : event.json();
                    var _ = producer.send(
                            new ProducerRecord<>(
                                    topic.name(), null, commit.time().toEpochMilli(), event.key(), json),
                            timed);
                }
            }
        }
    }

    private void fail(Exception cause) {
        if (!ended) {
            LOG.warn("Could not publish events, and will start again from the cursor: {}", cause.toString());
            close();
        }
    }

    @Override
    public void close() {
        ended = true;
        lag.close();
        producer.close(Duration.ZERO);
    }
}
