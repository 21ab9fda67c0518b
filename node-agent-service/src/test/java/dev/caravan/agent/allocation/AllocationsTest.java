package dev.caravan.agent.allocation;

import static dev.caravan.agent.TestNode.batch;
import static dev.caravan.agent.TestNode.eventually;
import static dev.caravan.agent.TestNode.shell;
import static dev.caravan.agent.TestNode.story;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.acl.Access;
import dev.caravan.agent.OnTestNode;
import dev.caravan.agent.TestNode;
import dev.caravan.agent.node.Documents;
import dev.caravan.model.Fixtures;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Stray;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Lineage;
import dev.caravan.protocol.node.Assignments;
import dev.caravan.protocol.node.Assignments.Assignment;
import dev.caravan.web.Caller;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AllocationsTest extends OnTestNode {
    private static final String IDLE = "echo up; exec sleep 600";

    @Test
    void tellsTheStoryOfATaskThatKeepsFailing() {
        Assignment crashing =
                node.run(shell("main", "echo run; exit 3").withRestartPolicy(TestNode.NO_RESTARTS.withAttempts(1)));
        assertThat(story(node.await(crashing, ClientStatus.FAILED), "main"))
                .containsExactly(
                        "Received",
                        "Task Setup",
                        "Started",
                        "Terminated",
                        "Restarting",
                        "Started",
                        "Terminated",
                        "Not Restarting");
        assertThat(node.output(crashing)).isEqualTo("run\nrun\n");
    }

    @Test
    void aFailedTaskStopsItsSiblingsAndThePoststopTaskStillRuns() {
        Assignment group = node.run(
                shell("breaks", "until [ -s ../alloc/logs/main.stdout.0 ]; do sleep 0.05; done; exit 1"),
                shell("main", IDLE),
                shell("tidy", "echo tidied").withLifecycle(new Task.Lifecycle("poststop", false)));
        assertThat(story(node.await(group, ClientStatus.FAILED), "main"))
                .containsSubsequence("Sibling Task Failed", "Killed");
        assertThat(node.read(group, "alloc/logs/tidy.stdout.0")).isEqualTo("tidied\n");
    }

    @Test
    void restartingAllTasksRunsTheFinishedPrestartTaskAgainFirst() {
        String journal = " >> ../alloc/data/journal";
        Assignment group = node.run(
                shell("init", "echo init" + journal).withLifecycle(new Task.Lifecycle("prestart", false)),
                shell("main", "echo main" + journal + "; " + IDLE));
        node.awaitOutput(group, "up\n");
        node.await(group, entry -> entry.taskStates().get("main").startedAt() != null);
        node.runner(group).restart("", true);
        node.awaitOutput(group, "up\nup\n");
        assertThat(node.read(group, "alloc/data/journal")).isEqualTo("init\nmain\ninit\nmain\n");
    }

    @Test
    void aReplacementWaitsForItsPredecessorAndInheritsItsStickyDisk() {
        String script =
                "trap 'sleep 0.3; echo last words > local/note; exit' INT; cat local/note; echo up; while :; do sleep 0.05; done";
        Job job = Fixtures.withGroups(
                batch(shell("main", script)),
                group -> group.withEphemeralDisk(new TaskGroup.EphemeralDisk(10, true, false)));
        Assignment first = node.order(node.placed(job));
        node.awaitOutput(first, "up\n");
        node.stop(first);
        Assignment second = node.order(
                node.placed(job),
                allocation ->
                        allocation.withPreviousAllocation(first.allocation().id()));
        assertThat(node.awaitOutput(second, "up\n")).isEqualTo("last words\nup\n");
    }

    @Test
    void judgesHealthAgainAfterAnUpdateInPlace() {
        Job job = Fixtures.withGroups(
                batch(shell("main", IDLE)),
                group -> group.withUpdate(Fixtures.ROLLING.withMinHealthyTime(Duration.ofMillis(20))));
        Assignment service = node.placed(job);
        for (String deployment : List.of("first", "second")) {
            node.order(service, allocation -> allocation.withDeploymentId(deployment));
            NodeReport.Entry verdict =
                    node.await(service, entry -> entry.deploymentId().equals(deployment) && entry.health() != null);
            assertThat(verdict.health().healthy()).isTrue();
        }
        assertThat(node.awaitOutput(service, "up\n")).isEqualTo("up\n");
    }

    @Test
    void aStopOfWhatNeverStartedIsReportedAsComplete() {
        Assignment late = node.placed(batch(shell("main", IDLE)));
        node.stop(late);
        assertThat(story(node.await(late, ClientStatus.COMPLETE), "main")).doesNotContain("Started");
    }

    @Test
    void reportsAgainWhenTheClusterTakesARunningAllocationForUnknown() {
        Assignment service = node.run(shell("main", IDLE));
        node.await(service, ClientStatus.RUNNING);
        node.forgetReports();
        node.order(service, allocation -> allocation.withClientStatus(ClientStatus.UNKNOWN));
        node.await(service, ClientStatus.RUNNING);
    }

    @Test
    void silenceStopsOnlyTheGroupsThatAskForIt() {
        var disconnect = new TaskGroup.Disconnect(Duration.ZERO, true, "", Duration.ofMinutes(1));
        Assignment asking = node.order(node.placed(
                Fixtures.withGroups(batch(shell("main", IDLE)), group -> group.withDisconnect(disconnect))));
        Assignment ordinary = node.run(shell("main", IDLE));
        node.allocations.silentFor(Duration.ofSeconds(59));
        assertThat(node.runner(asking).isLeaving()).isFalse();
        node.allocations.silentFor(Duration.ofSeconds(61));
        node.await(asking, ClientStatus.COMPLETE);
        assertThat(node.runner(ordinary).isLeaving()).isFalse();
    }

    @Test
    void aWholeSetEndsWhatItLacksUnlessTheClusterHasLostThatHistory() throws IOException {
        Assignment collected =
                node.order(node.placed(batch(shell("main", IDLE))), allocation -> allocation.withCreateIndex(5));
        Assignment newer = node.order(
                node.placed(batch(shell("main", IDLE).withName("other"))),
                allocation -> allocation.withCreateIndex(50).withJobId("other"));
        node.awaitOutput(collected, "up\n");
        node.allocations.apply(new Assignments("node", 60, true, List.of(), List.of(), 10, Lineage.NONE));
        eventually(() -> node.allocations.find(collected.allocation().id()).isEmpty(), () -> "it is still there");
        assertThat(node.file(collected, "")).doesNotExist();
        assertThat(node.runner(newer).isLeaving()).isFalse();

        List<Stray> strays = node.allocations.strays().all();
        assertThat(strays)
                .extracting(Stray::grant)
                .containsExactly(newer.allocation().grant());
        StrayController route = new StrayController(node.allocations);
        assertThat(route.strays(Caller.UNCHECKED)).isEqualTo(strays);
        assertThat(route.strays(Caller.unchanging(Access.anonymous(ClusterState.EMPTY))))
                .isEmpty();
        Strays ofNextAgent = new Strays(node.data.state());
        ofNextAgent.load(Set.of(newer.allocation().id()));
        assertThat(ofNextAgent.all()).isEqualTo(strays);

        node.allocations.stopStray(newer.allocation().id());
        eventually(() -> node.allocations.strays().all().isEmpty(), () -> "it still holds its room");
    }

    @Test
    void collectsTheOldestAndNeverRunsItAgain() throws IOException {
        List<Assignment> finished = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            finished.add(node.run(shell("main", "echo hush > secrets/key")));
            node.runner(finished.getLast()).ended().join();
        }
        assertThat(node.file(finished.getFirst(), "main/secrets")).isEmptyDirectory();
        new Collector(node.allocations, directory, 2, 100, 100).sweep();
        node.order(finished.getFirst());
        assertThat(node.allocations.all())
                .containsExactlyInAnyOrder(node.runner(finished.get(1)), node.runner(finished.get(2)));
    }

    @Test
    void workThatTheAgentsExitCutsShortIsNotCompleteAndRunsAgain() throws IOException {
        Assignment work = node.run(shell("main", IDLE));
        node.awaitOutput(work, "up\n");
        node.close();
        node.await(work, ClientStatus.PENDING);

        node = new TestNode(directory);
        node.allocations.restore();
        node.order(work);
        assertThat(node.awaitOutput(work, "up\nup\n")).isEqualTo("up\nup\n");
    }

    @Test
    void aTaskThatSwapsItsDirectoryForALinkIsNotRunAgain() {
        Task swapping = shell("main", "rmdir local; ln -s .. local; exit 1")
                .withRestartPolicy(TestNode.NO_RESTARTS.withAttempts(1));
        assertThat(node.failure(node.run(swapping), "Setup Failure")).contains("main/local is not a directory");
    }

    @Test
    void aDamagedRecordStopsTheAgentRatherThanRunItsTasksTwice() throws IOException {
        Path saved = Files.createDirectories(node.data.allocationState().resolve("damaged"));
        Files.writeString(saved.resolve("assignment.json"), "{");
        Files.writeString(saved.resolve("progress.json"), "{");
        assertThatThrownBy(node.allocations::restore).hasMessageContaining("is damaged");
        Files.delete(saved.resolve("progress.json"));
        node.allocations.restore();
        assertThat(saved).doesNotExist();
    }

    /** The files are in the first format, and stand for a machine that was restarted under a running task. */
    @Test
    void opensTheFirstFormatAndWaitsForTheClusterBeforeRunningAVanishedTaskAgain() throws IOException {
        String id = "0f0f0f0f-0000-4000-8000-000000000001";
        Path saved = Files.createDirectories(node.data.allocationState().resolve(id));
        for (String name : List.of("assignment.json", "progress.json")) {
            try (InputStream content = getClass().getResourceAsStream("format-1/" + name)) {
                Files.copy(content, saved.resolve(name));
            }
        }
        Assignment restored = Documents.read(saved.resolve("assignment.json"), Assignment.class);
        node.allocations.restore();
        NodeReport.Entry waiting = node.await(restored, ClientStatus.PENDING);
        assertThat(story(waiting, "main")).containsExactly("Started", "Restarting");
        assertThat(node.output(restored)).isEmpty();

        node.order(restored);
        node.await(restored, ClientStatus.COMPLETE);
        assertThat(node.output(restored)).isEqualTo("again\n");
    }
}
