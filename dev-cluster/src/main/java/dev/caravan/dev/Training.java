package dev.caravan.dev;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Puts a throwaway cluster to work while the JVM records what each program loads and runs, and turns the records into
 * caches. A cache holds classes and profiles, and none of a program's own objects.
 */
final class Training {
    /** Where the launcher sends this program's errors too. */
    static final String LOG = "training.log";

    private static final int SIMULATED_NODES = 100;

    /** A program that gets a cache of this name, and a command of the launcher that starts it. */
    private record Program(String name, String command) {
        static final Program CLUSTER = new Program("dev-cluster", "dev");
        static final Program AGENT = new Program("node-agent-service", "agent");
    }

    private final Path caches;
    private final Duration limit;
    private final ProcessHandle launcher;

    Training(Path caches, Duration limit, ProcessHandle launcher) {
        this.caches = caches;
        this.limit = limit;
        this.launcher = launcher;
    }

    /** Whether every cache was made. If not, the log beside them says why. */
    boolean run() throws IOException {
        for (Program program : List.of(Program.CLUSTER, Program.AGENT)) {
            Files.deleteIfExists(cacheOf(program));
        }
        try (var sandbox = new Sandbox(caches.resolve(LOG))) {
            Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close));
            CompletableFuture<?> work = Background.call("training", () -> train(sandbox));
            Patience.await(limit, () -> work.isDone() || sandbox.hasFailure() || !Processes.isRunning(launcher));
            switch (work.state()) {
                case SUCCESS -> {
                    return true;
                }
                case FAILED -> work.exceptionNow().printStackTrace();
                case RUNNING, CANCELLED -> System.err.println("A process failed, or the training ran out of time.");
            }
            return false;
        }
    }

    private List<Path> train(Sandbox sandbox) throws IOException, InterruptedException {
        String port = Integer.toString(freePort());
        String address = "http://%s:%s".formatted(Ports.HOST, port);
        // With ACLs, since the agent runs commands as this user.
        Process cluster =
                record(sandbox, Program.CLUSTER, "--acl", "--nodes=0", "--port=" + port, "--heartbeat-ttl=1h");
        var exercise = new Exercise(address);
        sandbox.useToken(exercise.bootstrap());
        Process agent = record(
                sandbox,
                Program.AGENT,
                "--join=" + address,
                "--port=0",
                "--data-dir=agent",
                "--datacenter=" + Exercise.REAL_DATACENTER,
                "--enable-raw-exec",
                "--stop-tasks-on-exit");
        Process fleet = sandbox.launch(
                "-XX:TieredStopAtLevel=1",
                List.of("simulate", "--join=" + address, "--nodes=" + SIMULATED_NODES, "--passive"));
        exercise.awaitNodes(SIMULATED_NODES + 1);
        exercise.placeAndRead();

        List.of(fleet, agent, cluster).forEach(Process::destroy);
        // Making a cache takes one core.
        CompletableFuture<Path> beside = Background.call("cache", () -> assemble(sandbox, Program.CLUSTER, cluster));
        return List.of(assemble(sandbox, Program.AGENT, agent), beside.join());
    }

    private static Process record(Sandbox sandbox, Program program, String... flags) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addFirst(program.command());
        return sandbox.launch("-XX:AOTMode=record -XX:AOTConfiguration=" + program.name() + ".record", arguments);
    }

    /** A JVM writes its record as it ends. */
    private Path assemble(Sandbox sandbox, Program program, Process recorded) throws IOException, InterruptedException {
        recorded.waitFor();
        // Cached machine code would crash a processor that lacks this one's instructions (JDK-8388703).
        String options =
                "-XX:AOTMode=create -XX:AOTConfiguration=%1$s.record -XX:AOTCache=%1$s.aot".formatted(program.name())
                        + " -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching";
        if (sandbox.launch(options, List.of(program.command())).waitFor() != 0) {
            throw new IOException("The JVM could not make the cache of " + program.name());
        }
        Path cache = cacheOf(program);
        Path draft = Files.move(
                sandbox.resolve(program.name() + ".aot"), Path.of(cache + ".new"), StandardCopyOption.REPLACE_EXISTING);
        // The JVM does not check a cache's content, so a power cut must not leave half of one.
        try (FileChannel file = FileChannel.open(draft)) {
            file.force(true);
        }
        return Files.move(draft, cache, StandardCopyOption.ATOMIC_MOVE);
    }

    private Path cacheOf(Program program) {
        return caches.resolve(program.name() + ".aot");
    }

    private static int freePort() throws IOException {
        try (var probe = new ServerSocket(0, 0, InetAddress.ofLiteral(Ports.HOST))) {
            return probe.getLocalPort();
        }
    }
}
