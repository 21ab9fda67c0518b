package dev.caravan.protocol.node;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.job.Job;
import dev.caravan.protocol.node.Assignments.Assignment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One node's side of the protocol, with no I/O: which orders to take, and which reports are still owed. */
final class NodeLedger {
    /** They grow, or a large fleet's repeats would keep a leader that has fallen behind from catching up. */
    private static final List<Duration> REPORT_PAUSES =
            List.of(Duration.ofSeconds(3), Duration.ofSeconds(6), Duration.ofSeconds(12));

    private final String nodeId;
    private final JobCache jobCache;
    private final Map<String, Assignment> known = new HashMap<>();
    private final Map<String, NodeReport.Entry> unsent = new LinkedHashMap<>();
    private final Map<String, NodeReport.Entry> unconfirmed = new LinkedHashMap<>();
    private long lastIndex = Uplink.Heartbeat.NOTHING_YET;
    private Instant retryAt = Instant.EPOCH;
    private int repeats;

    NodeLedger(String nodeId, JobCache jobCache) {
        this.jobCache = jobCache;
        this.nodeId = nodeId;
    }

    long lastIndex() {
        return lastIndex;
    }

    /** Makes the next whole set count, whatever its index: the cluster may have been restored. */
    void startOver() {
        lastIndex = Uplink.Heartbeat.NOTHING_YET;
    }

    /** Whether an order shows that an earlier one went missing. */
    boolean revealsGap(Downlink.Order order) {
        return !order.whole() && order.previous() > lastIndex;
    }

    /** Takes an order, unless it is old or follows a gap. */
    Optional<Assignments> take(Downlink.Order order) {
        if (revealsGap(order) || order.index() <= lastIndex) {
            return Optional.empty();
        }
        lastIndex = order.index();
        Map<String, Job> jobs = new HashMap<>();
        for (byte[] encoded : order.jobs()) {
            Job job = jobCache.decode(encoded);
            jobs.put(job.jobKey().versionKey(job.jobModifyIndex()), job);
        }
        List<Assignment> changed = new ArrayList<>();
        for (Allocation allocation : order.allocations()) {
            Job job = jobs.get(allocation.jobKey().versionKey(allocation.jobIndex()));
            changed.add(new Assignment(
                    allocation,
                    job != null
                            ? job
                            : requireNonNull(known.get(allocation.id())).job()));
        }
        if (order.whole()) {
            known.clear();
        }
        changed.forEach(assignment -> known.put(assignment.allocation().id(), assignment));
        order.removed().forEach(known::remove);
        unconfirmed.values().removeIf(entry -> {
            Assignment assignment = known.get(entry.allocationId());
            return assignment == null || assignment.allocation().reportSequence() >= entry.sequence();
        });
        return Optional.of(new Assignments(
                nodeId,
                order.index(),
                order.whole(),
                changed,
                order.removed(),
                order.registeredIndex(),
                order.lineage(),
                order.volumes()));
    }

    void report(NodeReport.Entry entry) {
        unsent.put(entry.allocationId(), entry);
    }

    boolean owesReports() {
        return !unsent.isEmpty() || !unconfirmed.isEmpty();
    }

    /** The reports to send now: the new ones, and every so often all that no order has confirmed. */
    List<NodeReport.Entry> dueReports(Instant now) {
        if (lastIndex == Uplink.Heartbeat.NOTHING_YET) {
            // Sequence numbers go on from the committed ones, which are not known yet.
            return List.of();
        }
        boolean first = unconfirmed.isEmpty();
        boolean retry = first || !now.isBefore(retryAt);
        List<NodeReport.Entry> fresh = new ArrayList<>();
        unsent.forEach((id, entry) -> {
            Assignment assignment = known.get(id);
            if (assignment != null) {
                NodeReport.Entry earlier = unconfirmed.get(id);
                long last =
                        Math.max(assignment.allocation().reportSequence(), earlier == null ? 0 : earlier.sequence());
                fresh.add(entry.withSequence(last + 1));
                unconfirmed.put(id, fresh.getLast());
            }
        });
        unsent.clear();
        if (!retry) {
            return fresh;
        }
        repeats = first ? 0 : Math.min(repeats + 1, REPORT_PAUSES.size() - 1);
        retryAt = now.plus(REPORT_PAUSES.get(repeats));
        return List.copyOf(unconfirmed.values());
    }
}
