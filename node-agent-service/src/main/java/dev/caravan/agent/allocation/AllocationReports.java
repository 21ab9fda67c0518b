package dev.caravan.agent.allocation;

import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.command.NodeReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the cluster how one allocation stands. Only {@link #repeat} may be called off the allocation's thread. */
final class AllocationReports {
    private static final Duration BATCH = Duration.ofMillis(100);

    private final Consumer<NodeReport.Entry> cluster;
    private volatile NodeReport.@Nullable Entry last;
    private Instant due = Instant.MAX;

    AllocationReports(Consumer<NodeReport.Entry> cluster) {
        this.cluster = cluster;
    }

    /**
     * A change of status, health or services goes at once. Mere events wait a moment, since more usually follow.
     *
     * @return when to offer it again, which is {@link Instant#MAX} if nothing waits
     */
    Instant offer(NodeReport.Entry entry, Instant now) {
        if (entry.equals(last)) {
            return Instant.MAX;
        }
        if (isUrgent(entry) || !now.isBefore(due)) {
            due = Instant.MAX;
            send(entry);
        } else if (due.equals(Instant.MAX)) {
            due = now.plus(BATCH);
        }
        return due;
    }

    /** Shares a lock with {@link #send}, so that an older report never follows a newer. */
    synchronized void repeat() {
        Optional.ofNullable(last).ifPresent(cluster);
    }

    private synchronized void send(NodeReport.Entry entry) {
        last = entry;
        cluster.accept(entry);
    }

    private boolean isUrgent(NodeReport.Entry entry) {
        NodeReport.Entry before = last;
        return before == null
                ? entry.clientStatus() != ClientStatus.PENDING
                : entry.clientStatus() != before.clientStatus()
                        || !Objects.equals(entry.health(), before.health())
                        || !entry.services().equals(before.services());
    }
}
