package dev.caravan.protocol;

import dev.caravan.protocol.node.Sealed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends and receives typed messages of any size over Kafka. */
public final class Bus implements Sender, AutoCloseable {
    private static final int PROMPT_MILLIS = 3;
    private static final int PATIENT_MILLIS = 15;

    private final KafkaAccess access;
    private final Signatures signatures;
    private final KafkaProducer<String, byte[]> prompt;
    private final KafkaProducer<String, byte[]> patient;

    /** A node's, which holds no key for the services' own topics. */
    public Bus(KafkaAccess access) {
        this(access, Signatures.NONE, false);
    }

    public Bus(KafkaAccess access, Signatures signatures) {
        this(access, signatures, true);
    }

    private Bus(KafkaAccess access, Signatures signatures, boolean expectsCrowds) {
        this.signatures = signatures;
        this.access = access;
        prompt = producer(PROMPT_MILLIS);
        patient = expectsCrowds ? producer(PATIENT_MILLIS) : prompt;
    }

    /** A request costs Kafka far more than a record does, so messages that come close together share one. */
    private KafkaProducer<String, byte[]> producer(int lingerMillis) {
        Map<String, Object> settings = access.clientSettings();
        settings.put(ProducerConfig.LINGER_MS_CONFIG, lingerMillis);
        settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
        // PostgreSQL is what makes a write durable, and every protocol here already copes with loss and repeats.
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        settings.put(ProducerConfig.ACKS_CONFIG, "1");
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 2000);
        settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 15_000);
        return new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
    }

    /** While Kafka is away this may wait two seconds, and then drops the message. */
    @Override
    public <T> void send(Topic<T> topic, String key, T message, Consumer<Boolean> taken) {
        send(prompt, topic, key, message, taken);
    }

    /** Sends one of many messages, which waits longer for company. A message that is sent later may overtake it. */
    public <T> void sendInCrowd(Topic<T> topic, T message) {
        send(patient, topic, "", message, _ -> {});
    }

    private <T> void send(
            KafkaProducer<String, byte[]> producer, Topic<T> topic, String key, T message, Consumer<Boolean> taken) {
        byte[] encoded = topic.opaque() ? Codec.encodeUncompressed(message) : Codec.encode(message);
        List<byte[]> chunks = Chunks.split(ThreadLocalRandom.current().nextLong(), encoded);
        AtomicInteger awaited = new AtomicInteger(chunks.size());
        Consumer<Boolean> chunkTaken = success -> {
            if (success ? awaited.decrementAndGet() == 0 : awaited.getAndSet(-1) > 0) {
                taken.accept(success);
            }
        };
        try {
            for (int i = 0; i < chunks.size() && awaited.get() > 0; i++) {
                var _ = producer.send(
                        record(topic, key, chunks.get(i)), (_, failure) -> chunkTaken.accept(failure == null));
            }
        } catch (KafkaException | IllegalStateException _) {
            chunkTaken.accept(false);
        }
    }

    private ProducerRecord<String, byte[]> record(Topic<?> topic, String key, byte[] chunk) {
        var record = new ProducerRecord<>(topic.name(), topic.partitionOf(key), key, chunk);
        byte[] signature = signaturesOf(topic).sign(topic.name(), chunk);
        if (signature.length > 0) {
            record.headers().add(Signatures.HEADER, signature);
        }
        return record;
    }

    private Signatures signaturesOf(Topic<?> topic) {
        return topic.type() == Sealed.class ? Signatures.NONE : signatures;
    }

    /** Hears a topic from its present end, on a thread of its own. This waits a few seconds at most to find that end. */
    public <T> Subscription subscribe(Topic<T> topic, Consumer<T> listener) {
        return subscribe(topic, IntStream.range(0, topic.partitions()).boxed().toList(), _ -> true, listener);
    }

    /** Hears only the messages that were sent under some keys. */
    public <T> Subscription subscribe(Topic<T> topic, Set<String> keys, Consumer<T> listener) {
        return subscribe(topic, keys.stream().map(topic::partitionOf).distinct().toList(), keys::contains, listener);
    }

    private <T> Subscription subscribe(
            Topic<T> topic, List<Integer> partitions, Predicate<String> wanted, Consumer<T> listener) {
        Signatures trusted = signaturesOf(topic);
        Predicate<ConsumerRecord<String, byte[]>> admitted = record -> {
            Header signature = record.headers().lastHeader(Signatures.HEADER);
            return wanted.test(record.key())
                    && trusted.admits(topic.name(), record.value(), signature == null ? null : signature.value());
        };
        return Subscription.start(
                access,
                topic.name(),
                partitions,
                admitted,
                bytes -> listener.accept(Codec.decode(bytes, topic.type())));
    }

    @Override
    public void close() {
        prompt.close(Duration.ofSeconds(1));
        patient.close(Duration.ofSeconds(1));
    }
}
