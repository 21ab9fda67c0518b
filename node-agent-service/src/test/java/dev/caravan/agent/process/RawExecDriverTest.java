package dev.caravan.agent.process;

import static dev.caravan.agent.TestNode.eventually;
import static dev.caravan.agent.TestNode.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.agent.OnTestNode;
import dev.caravan.agent.TestNode;
import dev.caravan.agent.directory.LogFiles;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.RunningTask;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.host.Host;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.job.Task;
import dev.caravan.protocol.node.Assignments.Assignment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RawExecDriverTest extends OnTestNode {
    @Test
    void passesTextOnUntouchedAndKeepsTheEnvironmentFromTheSupervisor() {
        Assignment echo = node.run(shell("main", "")
                .withConfig(Map.of(
                        "command",
                        "sh",
                        "args",
                        List.of("-c", "printf '%s|' \"$@\" \"$GREETING\"", "sh", "a b; $(c)", "", "x=y\n", 7)))
                .withEnv(Map.of("GREETING", "grüße", "PERL5OPT", "-MNo::Such::Module")));
        node.await(echo, ClientStatus.COMPLETE);
        assertThat(node.output(echo)).isEqualTo("a b; $(c)||x=y\n|7|grüße|");
    }

    @Test
    void namesWhatIsWrongWithATask() {
        Task task = shell("main", "");
        assertThat(node.failure(
                        node.run(task.withConfig(Map.of("command", "true", "arg", List.of()))), "Driver Failure"))
                .contains("\"arg\"");
        assertThat(node.failure(node.run(task.withConfig(Map.of("command", "/no/such"))), "Driver Failure"))
                .contains("/no/such", "No such file");
        assertThat(node.failure(node.run(task.withUser("no-such-user")), "Driver Failure"))
                .contains("no-such-user");
        assertThat(node.failure(node.run(task.withEnv(Map.of("A", "\0uid=0"))), "Driver Failure"))
                .contains("NUL");
    }

    @Test
    void rotatesAtLineEndsAndLosesNothingOfTheFilesKept() throws IOException {
        Assignment chatty =
                node.run(shell("main", "awk 'BEGIN { for (i = 1; i <= 36000; i++) printf \"%099d\\n\", i }'")
                        .withLogConfig(new Task.LogConfig(2, 1, false)));
        node.await(chatty, ClientStatus.COMPLETE);
        NavigableMap<Long, Long> sizes = new LogFiles(node.runner(chatty).directory(), "main.stdout.").sizes();
        assertThat(sizes.keySet()).containsExactly(2L, 3L);
        assertThat(sizes.values()).allMatch(size -> size <= 1 << 20);
        List<Integer> numbers = (node.read(chatty, "alloc/logs/main.stdout.2")
                        + node.read(chatty, "alloc/logs/main.stdout.3"))
                .lines()
                .skip(1)
                .map(Integer::valueOf)
                .toList();
        assertThat(numbers)
                .isEqualTo(
                        IntStream.rangeClosed(numbers.getFirst(), 36000).boxed().toList());
    }

    @Test
    void aLinkInPlaceOfTheNextLogFileLeadsNowhere() {
        Path outside = directory.resolve("outside");
        Assignment planting =
                node.run(shell("main", "ln -s " + outside + " ../alloc/logs/main.stdout.1; head -c 1500000 /dev/zero")
                        .withLogConfig(new Task.LogConfig(5, 1, false)));
        node.await(planting, ClientStatus.COMPLETE);
        assertThat(outside).doesNotExist();
    }

    @Test
    void nothingOfATaskOutlivesItEvenInASessionOfItsOwn() {
        assumeTrue(Host.IS_LINUX);
        Assignment daemon = node.run(
                shell(
                        "main",
                        "(setsid sh -c 'echo $$; exec sleep 600' &); until [ -s ../alloc/logs/main.stdout.0 ]; do sleep 0.05; done"));
        node.await(daemon, ClientStatus.COMPLETE);
        assertThat(ProcessHandle.of(Long.parseLong(node.output(daemon).strip())))
                .isEmpty();
    }

    @Test
    void aTaskWhoseSupervisorIsKilledDoesNotRunOnUnseen() {
        Assignment orphan = node.run(shell("main", "echo $$; exec sleep 600"));
        ProcessHandle task = ProcessHandle.of(
                        Long.parseLong(node.awaitOutput(orphan, "\n").strip()))
                .orElseThrow();
        node.await(orphan, ClientStatus.RUNNING);
        task.parent().orElseThrow().destroyForcibly();
        assertThat(node.failure(orphan, "Terminated")).contains("supervisor was killed");
        eventually(() -> task.info().command().isEmpty(), () -> "it still runs");
    }

    @Test
    void runsCommandsInATaskOnPipesOrATerminal() throws Exception {
        Assignment idle = node.run(shell("main", "exec sleep 600"));
        assertThat(node.exec(idle, false, "quiet\n", "tr a-z A-Z; echo $NOMAD_TASK_NAME; exit 7"))
                .isEqualTo("7:QUIET\nmain\n");
        assertThat(node.exec(idle, true, "it\n", "read word; stty size; echo got-$word; exit 4"))
                .startsWith("4:")
                .endsWith("31 97\r\ngot-it\r\n");
        assertThat(node.exec(idle, false, "", "kill -9 $$")).isEqualTo("137:");
        assertThat(node.runner(idle).run("main").usage().total().memory().get("RSS"))
                .isPositive();
    }

    @Test
    void aLaterAgentFindsARunAndItsExitCode() throws Exception {
        Task task = shell("main", "trap 'echo after; exit 42' USR1; echo before; while :; do sleep 0.05; done");
        Assignment assignment = node.placed(TestNode.batch(task));
        Launch launch = node.launch(assignment);
        assertThat(node.drivers.get("raw_exec").recover(launch)).isEmpty();
        node.drivers.get("raw_exec").start(launch);
        node.awaitOutput(assignment, "before\n");

        Driver later = new RawExecDriver(new Supervisor(node.data.state()), true);
        RunningTask found = later.recover(launch).orElseThrow();
        found.signal(Signal.SIGUSR1);
        assertThat(found.await().code()).isEqualTo(42);
        assertThat(later.recover(launch).orElseThrow().await().code()).isEqualTo(42);
        assertThat(node.output(assignment)).isEqualTo("before\nafter\n");
    }
}
