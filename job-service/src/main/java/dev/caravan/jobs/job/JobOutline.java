package dev.caravan.jobs.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentStatus;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobKey;
import dev.caravan.model.job.JobStatus;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Tables;
import dev.caravan.web.view.AllocationStub;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job with its allocations and its latest deployment, each in brief.
 *
 * @param childStatuses null unless the job is a parent
 * @param isPack whether Nomad Pack registered it
 */
record JobOutline(
        String id,
        String parentId,
        String name,
        String namespace,
        JobType type,
        String nodePool,
        List<String> datacenters,
        int priority,
        long version,
        boolean stop,
        JobStatus status,
        @JsonProperty("IsPack") boolean isPack,
        long groupCountSum,
        List<AllocationOutline> allocs,
        @Nullable List<JobStatus> childStatuses,
        @Nullable DeploymentOutline latestDeployment,
        @Nanos Instant submitTime,
        long modifyIndex) {

    record AllocationOutline(
            String id,
            String group,
            ClientStatus clientStatus,
            String nodeId,
            HealthOutline deploymentStatus,
            long jobVersion,
            String followupEvalId,
            boolean hasPausedTask) {
        static AllocationOutline of(ClusterState state, Allocation allocation) {
            Allocation.Health health = allocation.health();
            return new AllocationOutline(
                    allocation.id(),
                    allocation.taskGroup(),
                    allocation.clientStatus(),
                    allocation.nodeId(),
                    new HealthOutline(
                            AllocationStub.isCanary(state, allocation), health == null ? null : health.healthy()),
                    allocation.jobVersion(),
                    allocation.followupEvalId(),
                    false);
        }
    }

    record HealthOutline(boolean canary, @Nullable Boolean healthy) {}

    record DeploymentOutline(
            String id,
            @JsonProperty("IsActive") boolean isActive,
            long jobVersion,
            DeploymentStatus status,
            String statusDescription,
            boolean allAutoPromote,
            boolean requiresPromotion) {
        static DeploymentOutline of(Deployment deployment) {
            boolean running = deployment.status() == DeploymentStatus.RUNNING;
            Collection<Deployment.Group> groups = deployment.taskGroups().values();
            return new DeploymentOutline(
                    deployment.id(),
                    deployment.status().isActive(),
                    deployment.jobVersion(),
                    deployment.status(),
                    deployment.statusDescription(),
                    running && groups.stream().allMatch(group -> group.desiredCanaries() == 0 || group.autoPromote()),
                    running && groups.stream().anyMatch(Deployment.Group::awaitsPromotion));
        }
    }

    /** What a purged job of the same name left behind is no part of it. */
    static JobOutline of(ClusterState state, Job job) {
        JobKey key = job.jobKey();
        return new JobOutline(
                job.id(),
                job.parentId(),
                job.name(),
                job.namespace(),
                job.type(),
                job.nodePool(),
                job.datacenters(),
                job.priority(),
                job.version(),
                job.stop(),
                statusOf(state, job),
                job.meta().containsKey("pack.name"),
                job.taskGroups().stream().mapToLong(TaskGroup::count).sum(),
                state.by(Tables.ALLOCATIONS_BY_JOB, key).stream()
                        .filter(allocation -> allocation.jobIndex() >= job.createIndex())
                        .map(allocation -> AllocationOutline.of(state, allocation))
                        .toList(),
                job.isParent()
                        ? state.by(Tables.JOBS_BY_PARENT, key).stream()
                                .map(child -> statusOf(state, child))
                                .toList()
                        : null,
                state.by(Tables.DEPLOYMENTS_BY_JOB, key).stream()
                        .filter(deployment -> deployment.jobCreateIndex() >= job.createIndex())
                        .max(Comparator.comparingLong(Deployment::createIndex))
                        .map(DeploymentOutline::of)
                        .orElse(null),
                job.submitTime(),
                job.modifyIndex());
    }

    private static JobStatus statusOf(ClusterState state, Job job) {
        return state.find(Tables.JOB_SUMMARIES, job.jobKey()).orElseThrow().status();
    }
}
