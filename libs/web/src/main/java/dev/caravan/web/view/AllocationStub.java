package dev.caravan.web.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.allocation.DesiredStatus;
import dev.caravan.model.allocation.DesiredTransition;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.JobType;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Tables;
import dev.caravan.web.Listing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An allocation as lists give it. */
public record AllocationStub(
        String id,
        String evalId,
        String name,
        String namespace,
        String nodeId,
        String nodeName,
        String jobId,
        JobType jobType,
        long jobVersion,
        String taskGroup,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AllocatedResources allocatedResources,
        DesiredStatus desiredStatus,
        String desiredDescription,
        DesiredTransition desiredTransition,
        ClientStatus clientStatus,
        String clientDescription,
        @Nullable Map<String, TaskStateView> taskStates,
        @Nullable Rollout deploymentStatus,
        String followupEvalId,
        String nextAllocation,
        @Nullable Tracker rescheduleTracker,
        List<String> preemptedAllocations,
        String preemptedByAllocation,
        long createIndex,
        long modifyIndex,
        @Nanos Instant createTime,
        @Nanos Instant modifyTime) {
    /** For the allocations of something that is named by id alone, such as a node. */
    public static final Listing<Allocation> ANY_NAMESPACE = Listing.byCreation(Allocation::createIndex, Allocation::id);

    public static final Listing<Allocation> LISTING = ANY_NAMESPACE.inNamespaces(Allocation::namespace);

    /** An allocation's part in its deployment. */
    record Rollout(@Nullable Boolean healthy, @Nullable Instant timestamp, boolean canary) {}

    record Tracker(List<Allocation.Reschedule> events) {}

    public static AllocationStub of(ClusterState state, Allocation allocation) {
        return of(state, allocation, false, true);
    }

    public static AllocationStub of(ClusterState state, Allocation allocation, boolean resources, boolean taskStates) {
        return of(state, allocation, state.jobOf(allocation).type(), resources, taskStates);
    }

    /** For an allocation that the state may no longer hold. */
    public static AllocationStub ofPast(
            ClusterState state, Allocation allocation, JobType jobType, boolean taskStates) {
        return of(state, allocation, jobType, false, taskStates);
    }

    /** Whether an allocation's group has been promoted in its deployment. */
    public static boolean isPromoted(Allocation allocation, Deployment deployment) {
        Deployment.Group group = deployment.taskGroups().get(allocation.taskGroup());
        return group != null && group.promoted();
    }

    private static AllocationStub of(
            ClusterState state, Allocation allocation, JobType jobType, boolean resources, boolean taskStates) {
        return new AllocationStub(
                allocation.id(),
                allocation.evalId(),
                allocation.name(),
                allocation.namespace(),
                allocation.nodeId(),
                allocation.nodeName(),
                allocation.jobId(),
                jobType,
                allocation.jobVersion(),
                allocation.taskGroup(),
                resources ? AllocatedResources.of(state.groupOf(allocation), allocation.grant()) : null,
                allocation.desiredStatus(),
                allocation.desiredDescription(),
                allocation.desiredTransition(),
                allocation.clientStatus(),
                allocation.clientDescription(),
                taskStates ? TaskStateView.of(allocation) : null,
                rollout(allocation, isCanary(state, allocation)),
                allocation.followupEvalId(),
                allocation.nextAllocation(),
                allocation.reschedules().isEmpty() ? null : new Tracker(allocation.reschedules()),
                allocation.preemptedAllocations(),
                allocation.preemptedByAllocation(),
                allocation.createIndex(),
                allocation.modifyIndex(),
                allocation.createTime(),
                allocation.modifyTime());
    }

    /** A canary is one no longer once it is promoted. */
    public static boolean isCanary(ClusterState state, Allocation allocation) {
        return allocation.canary()
                && !state.find(Tables.DEPLOYMENTS, allocation.deploymentId())
                        .map(deployment -> isPromoted(allocation, deployment))
                        .orElse(false);
    }

    static @Nullable Rollout rollout(Allocation allocation, boolean canary) {
        Allocation.Health health = allocation.health();
        if (health == null) {
            return canary ? new Rollout(null, null, true) : null;
        }
        return new Rollout(health.healthy(), health.timestamp(), canary);
    }
}
