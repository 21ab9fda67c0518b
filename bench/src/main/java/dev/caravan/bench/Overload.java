package dev.caravan.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "overload", description = "Flood the cluster with jobs, and check that it refuses some and loses none.")
final class Overload extends Workload {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int PAGE = 5000;

    @Option(
            names = "--clients",
            paramLabel = "N",
            description = "Clients, which ignore Retry-After (default: ${DEFAULT-VALUE}).")
    int clients = 2000;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            defaultValue = "30s",
            description = "How long the flood lasts (default: ${DEFAULT-VALUE}).")
    Duration duration = Duration.ZERO;

    @Option(names = "--nodes", paramLabel = "N", description = "Simulated nodes (default: ${DEFAULT-VALUE}).")
    int nodes = 1000;

    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Latencies accepted = new Latencies();
    private final Latencies refused = new Latencies();
    private final AtomicLong numbers = new AtomicLong();

    @Override
    void run(Report report) throws IOException, InterruptedException {
        try (Testbed testbed = testbed(Map.of())) {
            testbed.start(nodes);
            double terms = testbed.api().metrics().sum("terms_total");
            flood(testbed, report);
            Stopwatch watch = new Stopwatch();
            Metrics settled = testbed.settle();
            report.table("Afterwards").row("Until the backlog was gone, s", watch.seconds());
            report.check(refused.count() > 0, "Some writes were refused (if none was, raise --clients)");
            report.check(
                    settled.sum("terms_total") == terms && settled.readyNodes() == nodes,
                    "The leader kept its term, and every node is ready");
            Set<String> stored = storedJobs(testbed.api());
            report.check(stored.containsAll(acknowledged), "Every acknowledged job is there");
            report.check(acknowledged.containsAll(stored), "No other job is there");
            testbed.api().register(Jobs.batch(numbers.get(), 1, 0));
            long room = (long) nodes * Testbed.ALLOCATIONS_A_NODE;
            long wanted = Math.min(stored.size() + 1, room);
            Metrics end = testbed.await("Running", wanted, Metrics::running);
            report.check(end.allocations() == wanted, "A new job is accepted, and all that fit are running");
        }
    }

    private void flood(Testbed testbed, Report report) throws IOException, InterruptedException {
        Latencies reads = new Latencies();
        Stopwatch watch = new Stopwatch();
        try (Crowd writers = new Crowd();
                Crowd readers = new Crowd()) {
            // They come over the first third, since opening every connection at once would measure only that.
            writers.arrive(Math.toIntExact(Math.ceilDiv(3L * clients, duration.toSeconds())), clients, (_, _) -> {
                while (!watch.hasRun(duration)) {
                    offer(testbed.api(), numbers.getAndIncrement());
                }
            });
            readers.pace(5, 5 * duration.toSeconds(), (_, due) -> {
                testbed.api().get("/v1/namespaces");
                reads.addSince(due);
            });
            writers.await(() -> progress.show(
                    "Flooding", Math.min(Math.round(watch.seconds()), duration.toSeconds()), duration.toSeconds()));
            readers.await(testbed::requireAlive);
            writers.checkNoFailure(report, "Every write got 200, or 429 with Retry-After");
            readers.checkNoFailure(report, "Reads were answered throughout");
        }
        accepted.addTo(report, "Accepted write");
        refused.addTo(report, "Refused write");
        reads.addTo(report, "Read");
    }

    private void offer(Api api, long number) throws IOException, InterruptedException {
        long sent = System.nanoTime();
        HttpResponse<String> answer = api.offer(Jobs.batch(number, 1, 0));
        if (answer.statusCode() == 200) {
            accepted.addSince(sent);
            acknowledged.add(Jobs.id(number));
        } else if (answer.statusCode() == TOO_MANY_REQUESTS
                && answer.headers().firstValueAsLong("Retry-After").isPresent()) {
            refused.addSince(sent);
        } else {
            throw new Abandoned(answer.statusCode() + " " + answer.body());
        }
    }

    private static Set<String> storedJobs(Api api) throws IOException, InterruptedException {
        Set<String> ids = new HashSet<>();
        String token = "";
        do {
            HttpResponse<String> page =
                    api.get("/v1/jobs?per_page=" + PAGE + "&next_token=" + URLEncoder.encode(token, UTF_8));
            JsonMapper.shared()
                    .readTree(page.body())
                    .forEach(job -> ids.add(job.path("ID").asString()));
            token = page.headers().firstValue("X-Nomad-NextToken").orElse("");
        } while (!token.isEmpty());
        return ids;
    }
}
