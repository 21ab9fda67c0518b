package dev.caravan.agent.allocation;

import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.protocol.node.Assignments.Assignment;
import java.time.Instant;
import java.util.Collection;
import java.util.function.Consumer;

/** Keeps one allocation's verdict of health up to date with its deployment, its tasks and its checks. */
final class HealthWatch {
    private final ServiceKeeper services;
    private final Collection<TaskRunner> tasks;
    private final Consumer<Instant> wakeBy;
    private boolean wasBlind;

    HealthWatch(ServiceKeeper services, Collection<TaskRunner> tasks, Consumer<Instant> wakeBy) {
        this.services = services;
        this.tasks = tasks;
        this.wakeBy = wakeBy;
    }

    /** The progress with any verdict that is due. One that is leaving gets none. */
    Progress judge(Assignment assignment, TaskGroup group, Progress before, boolean leaving, Instant now) {
        String deployment = assignment.allocation().deploymentId();
        Progress progress = deployment.equals(before.judgedFor())
                ? before
                : before.withJudgedFor(deployment).withJudgedSince(now).withHealth(null);
        HealthRules.Policy policy = HealthRules.policy(assignment.job().type(), group, !deployment.isEmpty())
                .orElse(null);
        if (progress.health() != null || leaving || policy == null) {
            return progress;
        }
        // While Consul is away nothing is known against the allocation, so its deadline starts afresh afterwards.
        boolean blind = policy.byChecks() && services.isBlind();
        if (blind || wasBlind) {
            progress = progress.withJudgedSince(now);
        }
        wasBlind = blind;
        return switch (HealthRules.judge(
                group, policy, progress.tasks(), services.healthySince(), progress.judgedSince(), now)) {
            case HealthRules.Undecided(Instant until) -> {
                wakeBy.accept(until);
                yield progress;
            }
            case HealthRules.Healthy _ -> progress.withHealth(new Allocation.Health(true, now));
            case HealthRules.Unhealthy(String why) -> {
                tasks.forEach(task -> task.note(TaskEvents.unhealthy(why, now)));
                yield progress.withHealth(new Allocation.Health(false, now));
            }
        };
    }
}
