package dev.caravan.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(name = "place", description = "Place many allocations, have them reported running, then kill and restart.")
final class Place extends Workload {
    private static final double MOST_LAG_SECONDS = 2;
    private static final double MOST_GROWTH = 1.5;
    private static final int LARGEST_JOB = 50_000;

    @Option(names = "--nodes", paramLabel = "N", description = "Simulated nodes (default: ${DEFAULT-VALUE}).")
    int nodes = 10_000;

    @Option(names = "--jobs", paramLabel = "N", description = "Batch jobs (default: ${DEFAULT-VALUE}).")
    int jobs = 1000;

    @Option(names = "--count", paramLabel = "N", description = "Allocations in each (default: ${DEFAULT-VALUE}).")
    int count = 1000;

    @Option(
            names = "--clients",
            paramLabel = "N",
            description = "Clients that submit them (default: ${DEFAULT-VALUE}).")
    int clients = 32;

    @Option(names = "--passive", description = "The nodes read no orders and report nothing.")
    boolean passive;

    @Option(names = "--no-restart", description = "Leave out the kill and the restart.")
    boolean noRestart;

    @Option(
            names = "--compare",
            description =
                    "First run a tenth of the jobs on a tenth of the nodes, and compare the cost of an allocation.")
    boolean compare;

    @Override
    void run(Report report) throws IOException, InterruptedException {
        if (count > LARGEST_JOB || (long) jobs * count >= (long) nodes * Testbed.ALLOCATIONS_A_NODE) {
            throw new ParameterException(
                    spec.commandLine(),
                    "A job holds up to %d allocations, and a node fewer than %d: lower --count or --jobs, or raise --nodes"
                            .formatted(LARGEST_JOB, Testbed.ALLOCATIONS_A_NODE));
        }
        if (compare && (jobs % 10 != 0 || nodes % 10 != 0)) {
            throw new ParameterException(
                    spec.commandLine(), "--compare needs --jobs and --nodes to be multiples of 10");
        }
        if (!compare) {
            measure(nodes, jobs, report, "")
                    .forEach((name, value) -> report.table("Placement").row(name, value));
            return;
        }
        Map<String, Double> tenth = measure(nodes / 10, jobs / 10, report, "A tenth: ");
        Map<String, Double> full = measure(nodes, jobs, report, "In full: ");
        ToDoubleFunction<String> ratio = name -> requireNonNull(full.get(name)) / requireNonNull(tenth.get(name));
        full.forEach((name, value) -> report.table("Placement", "a tenth", "in full", "ratio")
                .row(name, requireNonNull(tenth.get(name)), value, ratio.applyAsDouble(name)));
        report.check(
                ratio.applyAsDouble(Placement.TIME_EACH) <= MOST_GROWTH,
                "An allocation takes at most 1.5 times as long as at a tenth");
        report.check(
                ratio.applyAsDouble(Placement.HEAP_EACH) <= MOST_GROWTH,
                "An allocation takes at most 1.5 times as much heap as at a tenth");
    }

    private Map<String, Double> measure(int fleet, int submitted, Report report, String label)
            throws IOException, InterruptedException {
        try (Testbed testbed = testbed(Map.of())) {
            testbed.start(fleet, passive ? new String[] {"--passive"} : new String[0]);
            Placement placement = new Placement(testbed, fleet, submitted, count, passive);
            report.check(placement.place(clients), label + "Every allocation exists once, and every node is ready");
            report.check(
                    placement.figure(Placement.ORDER_LAG) < MOST_LAG_SECONDS,
                    label + "Orders stayed within 2 s of their commit");
            report.check(
                    placement.figure(Placement.EVENT_LAG) < MOST_LAG_SECONDS,
                    label + "Events stayed within 2 s of their commit");
            if (!noRestart) {
                report.check(placement.restart(), label + "The same holds after a kill and a restart");
            }
            return placement.figures();
        }
    }
}
