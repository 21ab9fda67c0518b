package dev.caravan.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "soak",
        description = "Submit, finish and collect jobs at a steady rate, and follow the heap and the logs.")
final class Soak extends Workload {
    private static final Duration RETENTION = Duration.ofMinutes(1);
    private static final Duration SHORTEST_TO_JUDGE = Duration.ofMinutes(6);
    private static final Duration BETWEEN_SAMPLES = Duration.ofSeconds(40);
    private static final int TASK_SECONDS = 5;
    private static final double HEAP_GROWTH = 1.05;
    private static final double LOG_GROWTH = 1.25;

    /** Ages short enough for the cluster to forget as fast as it learns within minutes. */
    private static final Map<String, String> SETTINGS = Map.of(
            "caravan.gc.interval", "10s",
            "caravan.gc.jobs", "10s",
            "caravan.gc.evaluations", "10s",
            "caravan.gc.batch-evaluations", "10s",
            "caravan.log.retention", RETENTION.toString(),
            "caravan.history.retention", RETENTION.toString(),
            "caravan.audit.retention", RETENTION.toString());

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            defaultValue = "20m",
            description = "How long. Under 6m, growth is not judged (default: ${DEFAULT-VALUE}).")
    Duration duration = Duration.ZERO;

    @Option(names = "--rate", paramLabel = "N", description = "Jobs a second (default: ${DEFAULT-VALUE}).")
    int rate = 5;

    @Option(names = "--count", paramLabel = "N", description = "Allocations in each (default: ${DEFAULT-VALUE}).")
    int count = 10;

    @Option(names = "--nodes", paramLabel = "N", description = "Simulated nodes (default: ${DEFAULT-VALUE}).")
    int nodes = 100;

    private record Sample(double heap, double log, double kafka) {}

    private final List<Sample> samples = new ArrayList<>();

    @Override
    void run(Report report) throws IOException, InterruptedException {
        try (Testbed testbed = testbed(SETTINGS)) {
            testbed.start(nodes, "--batch-seconds", Integer.toString(TASK_SECONDS));
            testbed.settle();
            long jobs = rate * duration.toSeconds();
            submit(testbed, jobs, report);
            Metrics end =
                    testbed.await("Collecting the last jobs", jobs, metrics -> jobs - Math.round(metrics.sum("jobs")));
            report.check(end.allocations() == 0, "Every job finished and was collected, with its allocations");
        }
        if (duration.compareTo(SHORTEST_TO_JUDGE) >= 0) {
            judge(report, "Heap", Sample::heap, HEAP_GROWTH, "The heap is flat");
            judge(report, "change_log", Sample::log, LOG_GROWTH, "change_log is bounded");
            judge(report, "Kafka", Sample::kafka, LOG_GROWTH, "Kafka's log is bounded");
        }
    }

    private void submit(Testbed testbed, long jobs, Report report) throws IOException, InterruptedException {
        try (Stores stores = new Stores(testbed.data());
                Crowd crowd = new Crowd()) {
            stores.retainInKafka(RETENTION);
            Latencies writes = new Latencies();
            double cpu = testbed.serverCpuSeconds();
            Stopwatch watch = new Stopwatch();
            crowd.pace(rate, jobs, (number, due) -> {
                testbed.api().register(Jobs.batch(number, count, 0));
                writes.addSince(due);
            });
            crowd.await(() -> {
                testbed.requireAlive();
                progress.show("Submitting jobs", writes.count(), jobs);
                if (watch.hasRun(BETWEEN_SAMPLES.multipliedBy(samples.size()))) {
                    sample(testbed, stores, report, Math.round(watch.seconds()));
                }
            });
            crowd.checkNoFailure(report, "Every job was accepted");
            report.table("Load")
                    .row("Jobs", (double) jobs)
                    .row("Allocations", (double) (jobs * count))
                    .row("Cores used by the control plane", (testbed.serverCpuSeconds() - cpu) / watch.seconds());
            writes.addTo(report, "Write");
        }
    }

    private void sample(Testbed testbed, Stores stores, Report report, long second)
            throws IOException, InterruptedException {
        Sample sample = new Sample(testbed.liveHeap() / 1e6, stores.logBytes() / 1e6, stores.kafkaBytes() / 1e6);
        samples.add(sample);
        report.table("Over time", "heap, MB", "change_log, MB", "Kafka, MB", "database, MB", "allocations")
                .row(second + " s", sample.heap(), sample.log(), sample.kafka(), stores.databaseBytes() / 1e6, (double)
                        testbed.api().metrics().allocations());
    }

    private void judge(Report report, String name, ToDoubleFunction<Sample> size, double most, String claim) {
        double growth = new Trend(samples.stream().map(size::applyAsDouble).toList()).growth();
        report.table("Peak of the last third over the middle's").row(name, growth);
        report.check(growth <= most, claim + ": that ratio is at most " + most);
    }
}
