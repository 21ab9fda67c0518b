package dev.caravan.applier.commit;

import dev.caravan.applier.nodes.NodeSettings;
import dev.caravan.applier.nodes.NodeWatch;
import dev.caravan.cluster.ControlPlane;
import dev.caravan.cluster.Lease;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.Periodic;
import dev.caravan.model.state.ClusterState;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stands by for the plan applier's lease, and runs one term after another while it can have it. */
@Component
public final class Leader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Leader.class);
    private static final Duration STANDBY_POLL = Duration.ofMillis(250);
    private static final Duration STANDBYS_TURN = Duration.ofSeconds(1);
    private static final Duration LAST_COMMIT = Duration.ofSeconds(5);

    private final ControlPlane cluster;
    private final NodeSettings nodeSettings;
    private final Upkeep upkeep;
    private final Pace pace;
    private final Quarantine quarantine = new Quarantine();
    private final Periodic standby;
    private final ReentrantLock leading = new ReentrantLock();
    private volatile @Nullable Term term;
    private volatile @Nullable NodeWatch nodes;
    private volatile boolean closed;

    Leader(ControlPlane cluster, NodeSettings nodeSettings, Upkeep upkeep, Pace pace) {
        this.pace = pace;
        this.cluster = cluster;
        this.nodeSettings = nodeSettings;
        this.upkeep = upkeep;
        this.standby = Periodic.start(
                "commit", STANDBY_POLL, () -> cluster.acquire(Member.APPLIER).ifPresent(this::lead));
    }

    /** The leader's watch on the nodes, while this instance leads. */
    public Optional<NodeWatch> nodes() {
        return Optional.ofNullable(nodes);
    }

    public boolean isLeading() {
        return nodes != null;
    }

    /** Replaces the whole state with a snapshot's, and gives the index of that commit. */
    public long restore(ClusterState snapshot) {
        Term running = term;
        if (running == null || !isLeading()) {
            throw RestoreRequests.notTaken();
        }
        return running.restore(snapshot).join();
    }

    private void lead(Lease lease) {
        Term next = new Term(cluster, lease, quarantine, nodeSettings, pace);
        term = next;
        leading.lock();
        try (var _ = upkeep.start()) {
            if (!closed) {
                next.run(watch -> {
                    nodes = watch;
                    LOG.info(
                            "Leading from index {}", cluster.replica().current().index());
                });
            }
            if (next.hasRestored() && !closed) {
                return;
            }
            lease.release();
            nodes = null;
            if (!closed) {
                Thread.sleep(STANDBYS_TURN);
            }
        } catch (BatchWriter.Deposed deposed) {
            LOG.warn("This term ends: {}", deposed.getMessage());
        } catch (SQLException failure) {
            // The driver's own message can quote the data, which may hold secrets.
            String cause =
                    BatchWriter.blamesTheData(failure) ? "SQLSTATE " + failure.getSQLState() : failure.getMessage();
            LOG.warn("A commit failed, so this term ends and the next starts from the log: {}", cause);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            nodes = null;
            leading.unlock();
        }
    }

    @Override
    public void close() {
        closed = true;
        standby.close();
        Term running = term;
        if (running != null) {
            running.end();
        }
        try {
            if (leading.tryLock(LAST_COMMIT.toMillis(), TimeUnit.MILLISECONDS)) {
                leading.unlock();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
