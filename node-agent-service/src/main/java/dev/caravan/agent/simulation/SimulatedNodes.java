package dev.caravan.agent.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.agent.node.Fingerprint;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.allocation.TaskState;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.volume.HostVolume;
import dev.caravan.protocol.node.Assignments;
import dev.caravan.protocol.node.Join;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a simulated node is, and what it says of the work that it is given. */
final class SimulatedNodes {
    private static final int CORES = 4;
    private static final long DISK_MB = 1_000_000;
    private static final Map<String, String> ATTRIBUTES = Map.of(
            "kernel.name",
            "linux",
            "nomad.version",
            Fingerprint.NOMAD_VERSION,
            "driver.raw_exec",
            "1",
            HostVolume.pluginAttribute(HostVolume.MKDIR),
            "0.0.1");

    private SimulatedNodes() {}

    /** A node's identity follows from its number, so that a second simulation takes over from the first. */
    static Join.Applicant node(int number, int cpu, int memoryMb, int racks, Instant now) {
        String name = "sim-" + number;
        NodeProfile profile = new NodeProfile(
                name,
                "dc1",
                "",
                NodePool.DEFAULT,
                "",
                ATTRIBUTES,
                Map.of("rack", "r" + number % racks),
                Map.of("raw_exec", new NodeProfile.Driver(true, true, "Healthy", Map.of(), now)),
                new NodeProfile.Capacity(
                        cpu, CORES, memoryMb, DISK_MB, Fingerprint.MIN_DYNAMIC_PORT, Fingerprint.MAX_DYNAMIC_PORT),
                NodeProfile.Reserved.NOTHING,
                List.of("host"),
                List.of(new NodeProfile.Address(NodeProfile.Address.DEFAULT_ALIAS, "lo", "127.0.0.1")),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of());
        return new Join.Applicant(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString(), name, profile);
    }

    /** Reports what should run as running and healthy, and what should stop as complete, unless the cluster knows. */
    static Optional<NodeReport.Entry> answer(Assignments.Assignment assignment, Instant now) {
        Allocation allocation = assignment.allocation();
        boolean live = allocation.isLive();
        TaskGroup group = assignment.job().group(allocation.taskGroup()).orElseThrow();
        boolean judged =
                allocation.health() != null || (allocation.deploymentId().isEmpty() && group.migrate() == null);
        if (allocation.clientStatus().isTerminal()
                || (live && judged && allocation.clientStatus() == ClientStatus.RUNNING)) {
            return Optional.empty();
        }
        return Optional.of(
                entry(assignment, live, live && !judged ? new Allocation.Health(true, now) : allocation.health(), now));
    }

    /** Whether the cluster knows it to be running, and it is of a kind that ends by itself. */
    static boolean isRunningBatch(Assignments.Assignment assignment) {
        Allocation allocation = assignment.allocation();
        JobType type = assignment.job().type();
        return allocation.isLive()
                && allocation.clientStatus() == ClientStatus.RUNNING
                && (type == JobType.BATCH || type == JobType.SYSBATCH);
    }

    static NodeReport.Entry finished(Assignments.Assignment assignment, Instant now) {
        return entry(assignment, false, assignment.allocation().health(), now);
    }

    private static NodeReport.Entry entry(
            Assignments.Assignment assignment, boolean live, Allocation.@Nullable Health health, Instant now) {
        Allocation allocation = assignment.allocation();
        TaskGroup group = assignment.job().group(allocation.taskGroup()).orElseThrow();
        TaskState state = new TaskState(
                live ? TaskState.Phase.RUNNING : TaskState.Phase.DEAD,
                false,
                0,
                null,
                now,
                live ? null : now,
                List.of());
        Map<String, TaskState> tasks = new TreeMap<>();
        group.tasks().forEach(task -> tasks.put(task.name(), state));
        return new NodeReport.Entry(
                allocation.id(),
                0,
                live ? ClientStatus.RUNNING : ClientStatus.COMPLETE,
                live ? "Tasks are running" : "All tasks have completed",
                tasks,
                null,
                allocation.deploymentId(),
                health);
    }
}
