package dev.caravan.agent.allocation;

import static dev.caravan.agent.TestNode.eventually;
import static dev.caravan.agent.TestNode.shell;
import static dev.caravan.agent.service.ServiceFixtures.check;
import static dev.caravan.agent.service.ServiceFixtures.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.OnTestNode;
import dev.caravan.agent.TestNode;
import dev.caravan.agent.service.ServiceFixtures;
import dev.caravan.model.Fixtures;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.allocation.DesiredStatus;
import dev.caravan.model.allocation.TaskState;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.protocol.node.Assignments.Assignment;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class ServicesTest extends OnTestNode {
    private static final Task MAIN = shell("main", "exec sleep 600").withEnv(Map.of("COLOUR", "red"));
    private static final Service.Check READY = check("script")
            .withTaskName("main")
            .withCommand("/bin/sh")
            .withArgs(List.of("-c", "echo $COLOUR; test -e \"$NOMAD_TASK_DIR/ready\" || exit 2"));

    @Test
    void aServiceIsListedAndItsAllocationHealthyOnlyOnceItsCheckPasses() throws IOException {
        Assignment shop = run(Fixtures.aGroup("app", 1, MAIN)
                .withServices(List.of(service("shop", READY)))
                .withMigrate(new TaskGroup.Migrate(1, "checks", Duration.ZERO, Duration.ofMinutes(5))));
        eventually(
                () -> outputs(shop).equals(List.of("failure red\n")),
                () -> outputs(shop).toString());
        NodeReport.Entry failing = node.await(shop, ClientStatus.RUNNING);
        assertThat(failing.services()).isEmpty();
        assertThat(failing.health()).isNull();

        Files.createFile(node.file(shop, "main/local/ready"));

        NodeReport.Entry passing = node.await(
                shop, entry -> entry.health() != null && entry.health().healthy());
        assertThat(passing.services())
                .extracting(ServiceRegistration.Offer::port)
                .containsExactly(20001);
    }

    @Test
    void aServiceIsWithdrawnWhileItsTaskStillRuns() {
        Task task = MAIN.withServices(List.of(service("shop").withTags(List.of("${COLOUR}"))));
        Assignment shop = run(Fixtures.aGroup("app", 1, task).withShutdownDelay(Duration.ofHours(1)));
        assertThat(node.await(shop, entry -> !entry.services().isEmpty())
                        .services()
                        .getFirst()
                        .tags())
                .containsExactly("red");

        node.stop(shop);

        assertThat(events(node.await(shop, entry -> entry.services().isEmpty())).getLast())
                .isEqualTo("Task started by client");
    }

    @Test
    void aFailingCheckSpendsRestartAttemptsEvenIfTheTaskExitsCleanly() {
        Service.Check restarting = READY.withCheckRestart(new Service.CheckRestart(2, Duration.ZERO, false));
        Task task = shell("main", "trap 'exit 0' INT TERM; while :; do sleep 0.05; done")
                .withRestartPolicy(TestNode.NO_RESTARTS.withAttempts(1));
        NodeReport.Entry last = node.await(
                node.run(task.withServices(List.of(service("shop", restarting).withPortLabel("")))),
                ClientStatus.FAILED);

        assertThat(events(last))
                .containsSubsequence(
                        "healthcheck: check \"script\" unhealthy",
                        "Exceeded allowed attempts 1 in interval 1h and mode is \"fail\"");
        assertThat(last.services()).isEmpty();
    }

    @Test
    void aStopWithNoShutdownDelayCutsShortAWaitThatHasBegun() {
        Assignment shop = run(Fixtures.aGroup("app", 1, MAIN.withShutdownDelay(Duration.ofHours(1))));
        node.await(shop, ClientStatus.RUNNING);
        node.runner(shop).restart("main", false);
        node.await(shop, entry -> events(entry).getLast().contains("1h"));

        node.order(
                shop,
                allocation -> allocation
                        .withDesiredStatus(DesiredStatus.STOP)
                        .withDesiredTransition(allocation.desiredTransition().withNoShutdownDelay(true)));

        node.await(shop, ClientStatus.COMPLETE);
    }

    @Test
    void aPromotedCanaryChangesItsTagsWithNoRestart() {
        var service = service("shop").withTags(List.of("live")).withCanaryTags(List.of("trial"));
        Assignment shop = node.order(
                node.placed(Fixtures.aJob(
                        "job", JobType.SERVICE, Fixtures.aGroup("app", 1, MAIN).withServices(List.of(service)))),
                allocation -> ServiceFixtures.listeningOn(20001, allocation).withCanary(true));
        node.await(
                shop,
                entry ->
                        entry.services().stream().anyMatch(offer -> offer.tags().contains("trial")));

        node.order(shop, allocation -> allocation.withCanary(false));

        NodeReport.Entry promoted = node.await(
                shop,
                entry ->
                        entry.services().stream().anyMatch(offer -> offer.tags().equals(List.of("live"))));
        assertThat(TestNode.story(promoted, "main")).containsOnlyOnce("Started");
    }

    private Assignment run(TaskGroup group) {
        return node.order(
                node.placed(Fixtures.aJob("job", JobType.SERVICE, group)),
                allocation -> ServiceFixtures.listeningOn(20001, allocation));
    }

    private List<String> outputs(Assignment assignment) {
        return node.runner(assignment).checks().values().stream()
                .map(check -> check.status() + " " + check.output())
                .toList();
    }

    private static List<String> events(NodeReport.Entry entry) {
        return Objects.requireNonNull(entry.taskStates().get("main")).events().stream()
                .map(TaskState.Event::displayMessage)
                .toList();
    }
}
