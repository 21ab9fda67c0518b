package dev.caravan.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A throw-away {@code caravan dev} on loopback, with a fleet of {@code caravan simulate}. */
final class Testbed implements AutoCloseable {
    private static final Duration LONGEST_START = Duration.ofMinutes(10);
    private static final Duration LONGEST_STALL = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");
    private static final int INTERRUPTED = 130;
    private static final int NODE_CPU = 16_000;
    private static final int NODE_MEMORY = 32_768;

    /** How many of the workloads' allocations a node has room for. */
    static final int ALLOCATIONS_A_NODE = NODE_CPU / Jobs.CPU;

    private final Children children;
    private final Map<String, String> environment = new HashMap<>();
    private final Progress progress;
    private final Api api;
    private final int port;
    private @Nullable Process server;
    private @Nullable Process fleet;

    Testbed(Path parent, boolean keep, Map<String, String> settings, Progress progress) throws IOException {
        this.progress = progress;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        api = new Api(URI.create("http://127.0.0.1:" + port));
        // All the load comes from one address, and a 429 is to mean that the cluster itself is full.
        set("caravan.gateway.reads-per-second", "0");
        set("caravan.gateway.writes-per-second", "0");
        set("caravan.metrics.max-job-groups", "0");
        settings.forEach(this::set);
        children = new Children(parent, keep, progress);
    }

    private void set(String setting, String value) {
        environment.put(setting.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"), value);
    }

    Api api() {
        return api;
    }

    Path data() {
        return children.directory().resolve("cluster");
    }

    /** Starts the cluster and its nodes, and waits until all are ready. */
    void start(int nodes, String... simulateFlags) throws IOException, InterruptedException {
        startServer("Starting a cluster");
        String flags = "simulate --join %s --nodes %s --cpu %s --memory %s --racks 50"
                .formatted(api.address(), nodes, NODE_CPU, NODE_MEMORY);
        fleet = children.start(
                Stream.concat(Stream.of(flags.split(" ")), Stream.of(simulateFlags))
                        .toList(),
                Map.of());
        await("Joining nodes", nodes, Metrics::readyNodes);
    }

    /** Kills the control plane's JVM, Kafka with it, and starts it again on the same data. */
    void crashAndRestart() throws IOException, InterruptedException {
        children.kill(requireNonNull(server));
        startServer("Restarting after a kill");
    }

    private void startServer(String step) throws IOException, InterruptedException {
        server = children.start(
                List.of("dev", "--nodes", "0", "--port", Integer.toString(port), "--data-dir", data().toString()),
                environment);
        Stopwatch watch = new Stopwatch();
        while (!Files.readString(children.outputOf("dev"), ISO_8859_1).contains("Caravan is ready")) {
            requireAlive();
            if (watch.hasRun(LONGEST_START)) {
                throw new Abandoned("the cluster was not ready after %d minutes".formatted(LONGEST_START.toMinutes()));
            }
            progress.show(step);
            Thread.sleep(POLL);
        }
    }

    /** Waits for a count to reach its goal, for as long as it keeps rising, and gives the metrics that showed it. */
    Metrics await(String step, long goal, ToLongFunction<Metrics> count) throws IOException, InterruptedException {
        long best = Long.MIN_VALUE;
        Stopwatch stalled = new Stopwatch();
        while (true) {
            requireAlive();
            Stopwatch scrape = new Stopwatch();
            Metrics metrics = api.metrics();
            long done = count.applyAsLong(metrics);
            progress.show(step, Math.max(0, done), goal);
            if (done >= goal) {
                return metrics;
            }
            if (done > best) {
                best = done;
                stalled = new Stopwatch();
            } else if (stalled.hasRun(LONGEST_STALL)) {
                throw new Abandoned("\"%s\" stood at %d of %d for %d minutes"
                        .formatted(step, done, goal, LONGEST_STALL.toMinutes()));
            }
            // A scrape counts every record, so the larger the state, the less often it is asked for.
            Thread.sleep(Math.clamp(Math.round(scrape.seconds() * 10_000), 250, 5000));
        }
    }

    /** Waits until no evaluation is pending, and Kafka has every order and event. */
    Metrics settle() throws IOException, InterruptedException {
        long backlog = api.metrics().backlog();
        return await("Settling", backlog, metrics -> backlog - metrics.backlog());
    }

    void requireAlive() throws IOException {
        requireAlive("dev", server);
        requireAlive("simulate", fleet);
    }

    private void requireAlive(String command, @Nullable Process process) throws IOException {
        if (process != null && !process.isAlive()) {
            // Ctrl-C reaches the children too, and is no reason to leave anything behind.
            if (process.exitValue() != INTERRUPTED && !Children.isExiting()) {
                children.keepDirectory();
            }
            List<String> said = new String(Files.readAllBytes(children.outputOf(command)), UTF_8)
                    .lines()
                    .toList();
            throw new Abandoned("caravan %s exited with %d: %s"
                    .formatted(command, process.exitValue(), said.isEmpty() ? "it said nothing" : said.getLast()));
        }
    }

    /** The bytes in the control plane's heap after a full collection, which pauses it. */
    long liveHeap() throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process histogram = new ProcessBuilder(
                        jcmd.toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        Long.toString(requireNonNull(server).pid()),
                        "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String said = new String(histogram.getInputStream().readAllBytes(), UTF_8);
        Matcher total = LIVE_BYTES.matcher(said);
        if (!total.find()) {
            throw new Abandoned(
                    "jcmd could not measure the heap: " + said.lines().limit(2).collect(Collectors.joining(" ")));
        }
        return Long.parseLong(total.group(1));
    }

    /** The processor time so far of the control plane, with PostgreSQL and Kafka. */
    double serverCpuSeconds() {
        return cpuSeconds(requireNonNull(server));
    }

    double fleetCpuSeconds() {
        return cpuSeconds(requireNonNull(fleet));
    }

    private static double cpuSeconds(Process process) {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .mapToDouble(time -> time.toMillis() / 1e3)
                .sum();
    }

    @Override
    public void close() {
        api.close();
        children.close();
    }
}
