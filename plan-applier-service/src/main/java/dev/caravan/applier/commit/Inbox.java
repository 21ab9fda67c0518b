package dev.caravan.applier.commit;

import dev.caravan.model.command.Command;
import dev.caravan.model.command.GuardedWrite;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.command.Plan;
import dev.caravan.protocol.log.CommandEnvelope;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The commands that wait to be decided. Writes, reports and plans share the decider evenly by the records that they
 * carry, so a flood of one kind starves no other. Plans go by priority, and the rest in order of arrival.
 */
final class Inbox {
    private static final int CAPACITY = 100_000;
    private static final int HOLD_CHECK_MILLIS = 10;

    /** In the order in which ties are settled. */
    private enum Kind {
        WRITE,
        REPORT,
        PLAN
    }

    private record Waiting(int priority, long arrival, CommandEnvelope envelope) {}

    private final Queue<CommandEnvelope> writes = new ArrayDeque<>();
    private final WaitingReports reports = new WaitingReports();
    private final Queue<Waiting> plans = new PriorityQueue<>(
            Comparator.comparingInt(Waiting::priority).reversed().thenComparingLong(Waiting::arrival));
    private final Set<UUID> queued = new HashSet<>();

    /** How many records each kind has had decided beyond the kind that was served last. Idling earns no credit. */
    private final Map<Kind, Integer> ahead = new EnumMap<>(Kind.class);

    private long arrivals;

    /** Adds a command, unless it is waiting already or the inbox is full: its sender will try again. */
    synchronized void offer(CommandEnvelope envelope) {
        if (size() >= CAPACITY || queued.contains(envelope.id())) {
            return;
        }
        switch (envelope.command()) {
            case NodeReport _ -> reports.add(envelope);
            case GuardedWrite _ -> {
                queued.add(envelope.id());
                writes.add(envelope);
            }
            case Plan plan -> {
                queued.add(envelope.id());
                plans.add(new Waiting(plan.evaluation().priority(), arrivals++, envelope));
            }
        }
        notifyAll();
    }

    synchronized int size() {
        return queued.size() + reports.size();
    }

    /** The next command, which is no plan for as long as plans are held. */
    synchronized CommandEnvelope take(BooleanSupplier holdPlans) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Kind kind = leastServed(holdPlans);
        while (kind == null) {
            wait(plans.isEmpty() ? 0 : HOLD_CHECK_MILLIS);
            kind = leastServed(holdPlans);
        }
        CommandEnvelope envelope = switch (kind) {
            case WRITE -> writes.remove();
            case REPORT -> reports.remove();
            case PLAN -> plans.remove().envelope();
        };
        queued.remove(envelope.id());
        int level = aheadOf(kind);
        ahead.replaceAll((_, records) -> Math.max(0, records - level));
        ahead.put(kind, 1 + recordsIn(envelope.command()));
        return envelope;
    }

    private @Nullable Kind leastServed(BooleanSupplier holdPlans) {
        Kind least = null;
        for (Kind kind : Kind.values()) {
            if (waits(kind, holdPlans) && (least == null || aheadOf(kind) < aheadOf(least))) {
                least = kind;
            }
        }
        return least;
    }

    private int aheadOf(Kind kind) {
        return ahead.getOrDefault(kind, 0);
    }

    private boolean waits(Kind kind, BooleanSupplier holdPlans) {
        return switch (kind) {
            case WRITE -> !writes.isEmpty();
            case REPORT -> reports.size() > 0;
            case PLAN -> !plans.isEmpty() && !holdPlans.getAsBoolean();
        };
    }

    private static int recordsIn(Command command) {
        return switch (command) {
            case GuardedWrite write -> write.changes().size();
            case NodeReport report -> report.entries().size();
            case Plan plan -> plan.steps().size();
        };
    }
}
