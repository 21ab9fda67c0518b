package dev.caravan.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "watch", description = "Hold blocking queries and event streams under write load, and time reads.")
final class Watch extends Workload {
    private static final int OPENED_AT_ONCE = 32;
    private static final Duration LONGEST_CATCH_UP = Duration.ofSeconds(30);
    private static final Pattern LINE_INDEX = Pattern.compile("\\{\"Index\":(\\d+)");

    @Option(
            names = "--queries",
            paramLabel = "N",
            description = "Blocking queries, spread over the jobs (default: ${DEFAULT-VALUE}).")
    int queries = 5000;

    @Option(
            names = "--streams",
            paramLabel = "N",
            description = "Streams of all jobs' events (default: ${DEFAULT-VALUE}).")
    int streams = 200;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "Jobs, of one allocation each (default: ${DEFAULT-VALUE}).")
    int jobs = 1000;

    @Option(
            names = "--writes",
            paramLabel = "N",
            description = "New versions of jobs a second (default: ${DEFAULT-VALUE}).")
    int writesPerSecond = 10;

    @Option(names = "--reads", paramLabel = "N", description = "Consistent reads a second (default: ${DEFAULT-VALUE}).")
    int readsPerSecond = 50;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            defaultValue = "60s",
            description = "How long the load lasts (default: ${DEFAULT-VALUE}).")
    Duration duration = Duration.ZERO;

    /** A query or a stream, and the writes that it should see: when each was due, by its index. */
    private record Watcher(Sightings seen, NavigableMap<Long, Long> writes) {
        boolean hasCaughtUp() {
            return writes.isEmpty() || seen.hasReached(writes.lastKey());
        }
    }

    private final NavigableMap<Long, Long> allWrites = new ConcurrentSkipListMap<>();
    private final Map<Long, NavigableMap<Long, Long>> writesByJob = new ConcurrentHashMap<>();
    private final Queue<Watcher> blocked = new ConcurrentLinkedQueue<>();
    private final Queue<Watcher> following = new ConcurrentLinkedQueue<>();

    @Override
    void run(Report report) throws IOException, InterruptedException {
        try (Testbed testbed = testbed(Map.of("caravan.events.max-streams", Integer.toString(streams)));
                Crowd watchers = new Crowd()) {
            Api api = testbed.api();
            testbed.start(Math.ceilDiv(jobs, 10));
            submitJobs(testbed);
            long heapBefore = testbed.liveHeap();
            watchers.share(OPENED_AT_ONCE, streams, (_, _) -> {
                BufferedReader lines = api.follow("/v1/event/stream?topic=Job");
                watchers.add(() -> follow(lines));
            });
            watchers.share(OPENED_AT_ONCE, queries, (number, _) -> {
                long job = number % jobs;
                long index = indexOf(api.get("/v1/job/" + Jobs.id(job)));
                watchers.add(() -> block(api, job, index));
            });
            testbed.await("Opening queries and streams", queries + streams, metrics -> {
                watchers.requireNoFailure();
                return Math.min(blocked.size() + following.size(), Math.round(metrics.sum("gateway_open_requests")));
            });
            report.table("Watchers")
                    .row("Blocking queries", queries)
                    .row("Event streams", streams)
                    .row("Heap for each, kB", (testbed.liveHeap() - heapBefore) / 1e3 / (queries + streams));
            load(testbed, report);
            Stopwatch watch = new Stopwatch();
            while (!watch.hasRun(LONGEST_CATCH_UP)
                    && !Stream.concat(blocked.stream(), following.stream()).allMatch(Watcher::hasCaughtUp)) {
                progress.show("Waiting for the last writes to be seen");
                Thread.sleep(200);
            }
            watchers.checkNoFailure(report, "No query or stream was dropped");
            judge(report, blocked, "blocking query");
            judge(report, following, "event stream");
        }
    }

    private void submitJobs(Testbed testbed) throws IOException, InterruptedException {
        try (Crowd crowd = new Crowd()) {
            crowd.share(8, jobs, (number, _) -> testbed.api().register(Jobs.batch(number, 1, 0)));
            testbed.await("Running jobs", jobs, metrics -> {
                crowd.requireNoFailure();
                return metrics.running();
            });
        }
    }

    private void load(Testbed testbed, Report report) throws IOException, InterruptedException {
        Api api = testbed.api();
        Latencies reads = new Latencies();
        Latencies writes = new Latencies();
        double cpu = testbed.serverCpuSeconds();
        Stopwatch watch = new Stopwatch();
        try (Crowd crowd = new Crowd()) {
            crowd.pace(readsPerSecond, readsPerSecond * duration.toSeconds(), (number, due) -> {
                api.get("/v1/job/" + Jobs.id(number % jobs) + "/summary");
                reads.addSince(due);
            });
            crowd.pace(writesPerSecond, writesPerSecond * duration.toSeconds(), (number, due) -> {
                long index = api.register(Jobs.batch(number % jobs, 1, number + 1));
                writes.addSince(due);
                allWrites.put(index, due);
                writesOf(number % jobs).put(index, due);
            });
            crowd.await(() -> {
                testbed.requireAlive();
                progress.show("Reading", reads.count(), readsPerSecond * duration.toSeconds());
            });
            crowd.checkNoFailure(report, "Every read and write succeeded");
        }
        report.table("Watchers")
                .row("Cores used by the control plane", (testbed.serverCpuSeconds() - cpu) / watch.seconds());
        reads.addTo(report, "Read");
        writes.addTo(report, "Write");
    }

    private NavigableMap<Long, Long> writesOf(long job) {
        return writesByJob.computeIfAbsent(job, _ -> new ConcurrentSkipListMap<>());
    }

    private void block(Api api, long job, long firstIndex) throws IOException, InterruptedException {
        Sightings seen = Sightings.ofQuery();
        String path = "/v1/job/" + Jobs.id(job);
        long index = firstIndex;
        blocked.add(new Watcher(seen, writesOf(job)));
        while (true) {
            index = indexOf(api.get(path + "?wait=5m&index=" + index));
            seen.add(index, System.nanoTime());
        }
    }

    private static long indexOf(HttpResponse<?> answer) {
        return answer.headers().firstValueAsLong("X-Nomad-Index").orElseThrow();
    }

    private void follow(BufferedReader lines) throws IOException {
        Sightings seen = Sightings.ofStream();
        try (lines) {
            following.add(new Watcher(seen, allWrites));
            String last = "";
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Matcher index = LINE_INDEX.matcher(line);
                if (index.lookingAt()) {
                    seen.add(Long.parseLong(index.group(1)), System.nanoTime());
                } else {
                    last = line;
                }
            }
            throw new Abandoned("a stream that ended after " + last);
        }
    }

    private static void judge(Report report, Collection<Watcher> watchers, String kind) {
        Latencies delays = new Latencies();
        long missed = watchers.stream()
                .mapToLong(watcher -> watcher.seen().match(watcher.writes(), delays))
                .sum();
        delays.addTo(report, "From a write to each " + kind);
        report.check(missed == 0, "Each %s saw all its writes (%d missed)".formatted(kind, missed));
    }
}
