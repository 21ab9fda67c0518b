package dev.caravan.agent.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Fixtures;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.allocation.DesiredStatus;
import dev.caravan.model.allocation.Grant;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.protocol.node.Assignments.Assignment;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SimulatedNodesTest {
    @Test
    void reportsOnlyWhatTheClusterDoesNotKnow() {
        NodeProfile profile =
                SimulatedNodes.node(7, 1000, 2000, 5, Fixtures.START).profile();
        assertThat(profile.meta()).containsEntry("rack", "r2");
        Job job = Fixtures.aService("web", 1);
        Allocation placed = Allocation.placed("a", job, "app", 0, "", Fixtures.aNode(profile), Grant.of(1, 1, 1))
                .withDeploymentId("d");
        Function<Allocation, Optional<NodeReport.Entry>> answer =
                allocation -> SimulatedNodes.answer(new Assignment(allocation, job), Fixtures.START);

        NodeReport.Entry first = answer.apply(placed).orElseThrow();
        assertThat(first.health().healthy()).isTrue();
        Allocation running = placed.withClientStatus(first.clientStatus()).withHealth(first.health());
        assertThat(answer.apply(running)).isEmpty();
        assertThat(answer.apply(running.withDesiredStatus(DesiredStatus.STOP))
                        .orElseThrow()
                        .clientStatus())
                .isEqualTo(ClientStatus.COMPLETE);
    }

    @Test
    void onlyABatchTaskThatIsKnownToRunFinishes() {
        Job batch = Fixtures.aBatch("report", 1);
        Allocation placed = Allocation.placed("a", batch, "app", 0, "", Fixtures.aNode("oasis"), Grant.of(1, 1, 1));
        Allocation running = placed.withClientStatus(ClientStatus.RUNNING);

        assertThat(SimulatedNodes.isRunningBatch(new Assignment(placed, batch))).isFalse();
        assertThat(SimulatedNodes.isRunningBatch(new Assignment(running, Fixtures.aService("web", 1))))
                .isFalse();
        assertThat(SimulatedNodes.isRunningBatch(new Assignment(running, batch)))
                .isTrue();
        assertThat(SimulatedNodes.finished(new Assignment(running, batch), Fixtures.START)
                        .clientStatus())
                .isEqualTo(ClientStatus.COMPLETE);
    }
}
