package dev.caravan.applier.orders;

import static dev.caravan.model.state.Tables.NODES;
import static java.util.Objects.requireNonNull;

import dev.caravan.cluster.ClusterKey;
import dev.caravan.cluster.ControlPlane;
import dev.caravan.cluster.log.LogSource;
import dev.caravan.metrics.Meters;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.state.Change;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.volume.HostVolume;
import dev.caravan.protocol.Codec;
import dev.caravan.protocol.Sender;
import dev.caravan.protocol.Topics;
import dev.caravan.protocol.log.Batch;
import dev.caravan.protocol.log.LogRecord;
import dev.caravan.protocol.node.Downlink;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The outbox: publishes committed changes and the orders that follow from them, off the commit thread. A node whose
 * order may not have reached Kafka, in this term or the last, is owed its whole set until Kafka takes that.
 */
public final class Publisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    /** How many batches publishing may lag before commits wait for it. */
    private static final int MAX_LAG = 256;

    private static final Duration BEHIND = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final Timer DELAY =
            Meters.timer("caravan_order_delay", "From a commit until Kafka took the last of its orders.");

    private record Committed(LogRecord record, ClusterState state, List<Change<?>> changes, long nanoTime) {}

    private final Sender bus;
    private final NodeKeys keys;
    private final BlockingQueue<Committed> committed = new ArrayBlockingQueue<>(MAX_LAG);
    private final Semaphore work = new Semaphore(0);
    private final Set<String> owed = ConcurrentHashMap.newKeySet();
    private final Thread thread = Thread.ofPlatform().daemon().name("publish").unstarted(this::run);
    private volatile ClusterState ordered;
    private volatile @Nullable Committed oldestInRound;
    private volatile ClusterState sent;
    private volatile long publishedIndex;

    /** A publisher with no thread, which sends only when told to {@link #publishWhatThereIs}. */
    public Publisher(Sender bus, ClusterKey key, LogSource log, ClusterState state) {
        this.bus = bus;
        keys = new NodeKeys(key);
        ordered = state;
        sent = state;
        publishedIndex = log.head().publishedIndex();
        oweUnpublished(log);
    }

    public static Publisher start(ControlPlane cluster, ClusterState state) {
        Publisher publisher = new Publisher(cluster.bus(), cluster.key(), cluster.log(), state);
        publisher.thread.start();
        return publisher;
    }

    public NodeKeys keys() {
        return keys;
    }

    /** The index up to which every order has reached Kafka. */
    public long publishedIndex() {
        return publishedIndex;
    }

    /** Whether some commit has waited so long for its orders that more placements would only add to the wait. */
    public boolean isBehind() {
        Committed inRound = oldestInRound;
        Committed oldest = inRound != null ? inRound : committed.peek();
        return oldest != null && System.nanoTime() - oldest.nanoTime() > BEHIND.toNanos();
    }

    public void publish(LogRecord record, ClusterState state, List<Change<?>> changes) throws InterruptedException {
        committed.put(new Committed(record, state, changes, System.nanoTime()));
        work.release();
    }

    /** The index of a node's last change whose order is ahead of anything that is sent to it now. */
    public long lastNewsSent(String nodeId) {
        return Orders.lastNews(sent, nodeId);
    }

    /** Sends a node its whole set, if it has missed an order. */
    public void checkUpToDate(String nodeId, long itsLastIndex) {
        if (itsLastIndex < Orders.lastNews(ordered, nodeId)) {
            owed.add(nodeId);
            work.release();
        }
    }

    private void oweUnpublished(LogSource log) {
        for (List<LogRecord> records = log.after(publishedIndex);
                !records.isEmpty();
                records = log.after(records.getLast().last().index())) {
            for (LogRecord record : records) {
                Batch batch = Codec.decode(requireNonNull(record.batch()), Batch.class);
                if (batch.restores()) {
                    ordered.all(NODES).forEach(node -> owed.add(node.id()));
                }
                for (Change<?> change : batch.changes()) {
                    if (change.record() instanceof Allocation allocation) {
                        owed.add(allocation.nodeId());
                    } else if (change.record() instanceof HostVolume volume) {
                        owed.add(volume.nodeId());
                    }
                }
            }
        }
    }

    private void run() {
        while (!Thread.currentThread().isInterrupted()) {
            try {
                if (work.tryAcquire(RETRY.toMillis(), TimeUnit.MILLISECONDS)) {
                    work.drainPermits();
                }
                publishWhatThereIs();
            } catch (InterruptedException _) {
                return;
            } catch (RuntimeException failure) {
                // Nodes notice what they have missed at their next order or heartbeat.
                sent = ordered;
                LOG.error("Could not publish up to index {}", ordered.index(), failure);
            } finally {
                oldestInRound = null;
            }
        }
    }

    public void publishWhatThereIs() throws InterruptedException {
        Set<String> wholeFor = new HashSet<>(owed);
        owed.removeAll(wholeFor);
        List<Committed> batches = new ArrayList<>();
        committed.drainTo(batches);
        oldestInRound = batches.isEmpty() ? null : batches.getFirst();
        ClusterState before = ordered;
        ClusterState state = batches.isEmpty() ? before : batches.getLast().state();
        ordered = state;
        Round round = new Round(bus);
        List<Change<?>> changes = new ArrayList<>();
        for (Committed batch : batches) {
            // A replica that misses one of these reads it from the log.
            round.send(Topics.CHANGES, "", () -> batch.record().forPublishing(), () -> {});
            changes.addAll(batch.changes());
        }
        Orders orders = new Orders(state);
        orders.since(before, changes).forEach((nodeId, order) -> {
            if (!wholeFor.contains(nodeId)) {
                send(round, state, nodeId, () -> order);
            }
        });
        wholeFor.forEach(nodeId -> send(round, state, nodeId, () -> orders.whole(nodeId)));
        changes.stream()
                .filter(change -> change.table().equals(NODES) && change.record() == null)
                .forEach(change -> keys.forget(change.key()));
        sent = state;
        if (round.allTaken()) {
            publishedIndex = state.index();
            batches.forEach(batch -> DELAY.record(System.nanoTime() - batch.nanoTime(), TimeUnit.NANOSECONDS));
        }
    }

    private void send(Round round, ClusterState state, String nodeId, Supplier<Downlink> order) {
        state.find(NODES, nodeId)
                .ifPresent(node -> round.send(
                        Topics.NODE_ORDERS, nodeId, () -> keys.of(node).seal(order.get()), () -> owed.add(nodeId)));
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
