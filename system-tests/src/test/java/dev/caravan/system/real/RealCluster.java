package dev.caravan.system.real;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.springframework.util.FileSystemUtils;

/** One {@code ./caravan dev}, started as a user starts it, on a port and in a directory of its own. */
public final class RealCluster implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    /** How a command ended, and all that it printed. */
    public record Outcome(int exitCode, String output) {}

    private final Path launcher;
    private final Path directory;
    private final int port;
    private final List<String> flags;
    private final Map<String, String> environment;
    private Process process;
    private String token = "";

    private RealCluster(Path launcher, Map<String, String> environment, List<String> flags) throws IOException {
        this.environment = environment;
        this.launcher = launcher;
        this.directory = Files.createTempDirectory("caravan-test").toRealPath();
        this.port = freePort();
        this.flags = flags;
    }

    /** Starts a cluster, and waits until it says that it is ready. Most tests should take the {@link SharedCluster}. */
    public static RealCluster start(String... flags) throws IOException {
        return start(Map.of(), flags);
    }

    /** The same, with settings as environment variables. */
    public static RealCluster start(Map<String, String> environment, String... flags) throws IOException {
        return started(
                new RealCluster(Path.of(System.getProperty("caravan.root"), "caravan"), environment, List.of(flags)));
    }

    /** The same, with a launcher other than the checkout's. One start does not repay a training. */
    public static RealCluster start(Path launcher, String... flags) throws IOException {
        return started(new RealCluster(launcher, Map.of("CARAVAN_NO_TRAINING", "1"), List.of(flags)));
    }

    private static RealCluster started(RealCluster cluster) throws IOException {
        try {
            cluster.restart();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    /** Polls patiently, taking a failed call for "not yet". */
    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .ignoreExceptions();
    }

    public static int freePort() throws IOException {
        try (var probe = new ServerSocket(0)) {
            return probe.getLocalPort();
        }
    }

    public Api api() {
        return new Api("http://127.0.0.1:" + port, token);
    }

    /** Takes the first management token of a cluster with ACLs, for {@link #api} and {@link #caravan} to use. */
    public void bootstrap() {
        token = api().put("/v1/acl/bootstrap", "").path("SecretID").asString();
    }

    /** The API at the own port of a cluster's only node. */
    public Api agent() {
        String node = api().get("/v1/nodes").path(0).path("ID").asString();
        return new Api(
                "http://" + api().get("/v1/node/" + node).path("HTTPAddr").asString(), token);
    }

    public int port() {
        return port;
    }

    /** Where commands run, and where a test may put files. */
    public Path directory() {
        return directory;
    }

    /** Its name is awkward on purpose, since paths pass through many parsers. */
    public Path dataDirectory() {
        return directory.resolve("data (100%)");
    }

    /** A connection to the cluster's PostgreSQL, as the services' own user. */
    public Connection database() throws IOException, SQLException {
        Properties secrets = new Properties();
        try (var file = Files.newBufferedReader(dataDirectory().resolve("secrets.properties"))) {
            secrets.load(file);
        }
        String url = api().get("/v1/operator/backends").path("JdbcUrl").asString();
        return DriverManager.getConnection(url, "caravan", secrets.getProperty("database-password"));
    }

    /** All that the cluster has printed since it last started. */
    public String output() throws IOException {
        return Files.readString(directory.resolve("output"));
    }

    /** Runs the launcher against this cluster, to its end. */
    public Outcome caravan(String... arguments) throws IOException, InterruptedException {
        Path output = Files.createTempFile(directory, "command", ".out");
        Process command = launcher(List.of(arguments), output).start();
        command.getOutputStream().close();
        if (!command.waitFor(START_LIMIT)) {
            command.destroy();
            throw new IllegalStateException("the command did not end: " + Files.readString(output));
        }
        return new Outcome(command.exitValue(), Files.readString(output));
    }

    /** Starts again on the same data, after a {@link #kill} or an {@link #interrupt}. */
    public void restart() throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "dev",
                "--port",
                Integer.toString(port),
                "--data-dir",
                dataDirectory().toString()));
        arguments.addAll(flags);
        process = launcher(arguments, directory.resolve("output")).start();
        eventually().atMost(START_LIMIT).until(() -> !process.isAlive() || output().contains("Caravan is ready"));
        if (!process.isAlive()) {
            throw new IllegalStateException("the cluster did not start:\n" + output());
        }
    }

    /** Kills the launcher's process alone, which leaves its children running. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Asks the cluster to stop, and waits for that. It uses SIGTERM, as a background build ignores SIGINT for good. */
    public void interrupt() {
        process.destroy();
        eventually().until(() -> !process.isAlive());
    }

    /** The child process that a pid file names, such as {@code postgres} or {@code node-1}. */
    public ProcessHandle child(String name) throws IOException {
        return ProcessHandle.of(Long.parseLong(Files.readString(dataDirectory().resolve("run/" + name + ".pid"))
                        .strip()))
                .orElseThrow();
    }

    /** Every process that this cluster started, tasks included: they all work inside its directory. */
    public List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses().filter(this::worksHere).toList();
    }

    private boolean worksHere(ProcessHandle candidate) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + candidate.pid() + "/cwd"))
                    .startsWith(directory);
        } catch (IOException _) {
            return false;
        }
    }

    private ProcessBuilder launcher(List<String> arguments, Path output) {
        var builder = new ProcessBuilder(launcher.toString());
        builder.command().addAll(arguments);
        builder.environment().keySet().removeIf(name -> name.startsWith("NOMAD_"));
        builder.environment().putAll(environment);
        builder.environment().put("NOMAD_ADDR", api().address());
        builder.environment().put("NOMAD_TOKEN", token);
        builder.environment().put("CARAVAN_NO_BUILD", "1");
        return builder.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.to(output.toFile()));
    }

    @Override
    public void close() throws IOException {
        try {
            interrupt();
        } finally {
            processes().forEach(ProcessHandle::destroyForcibly);
            FileSystemUtils.deleteRecursively(directory);
        }
    }
}
