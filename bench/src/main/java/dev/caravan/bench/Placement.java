package dev.caravan.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** One cluster's share of {@link Place}: fills it, restarts it, and notes what that took. */
final class Placement {
    static final String TIME_EACH = "Time for an allocation, microseconds";
    static final String HEAP_EACH = "Heap for an allocation, bytes";
    static final String ORDER_LAG = "Greatest lag of orders, s";
    static final String EVENT_LAG = "Greatest lag of events, s";

    private final Testbed testbed;
    private final int nodes;
    private final int jobs;
    private final int count;
    private final long total;
    private final boolean passive;
    private final Map<String, Double> figures = new LinkedHashMap<>();

    Placement(Testbed testbed, int nodes, int jobs, int count, boolean passive) {
        this.testbed = testbed;
        this.nodes = nodes;
        this.jobs = jobs;
        this.count = count;
        this.total = (long) jobs * count;
        this.passive = passive;
        figures.put("Nodes", (double) nodes);
        figures.put("Allocations", (double) total);
    }

    /** Places the jobs, and says whether the cluster then is as it should be. */
    boolean place(int clients) throws IOException, InterruptedException {
        testbed.settle();
        long heapBefore = testbed.liveHeap();
        double serverCpu = testbed.serverCpuSeconds();
        double fleetCpu = testbed.fleetCpuSeconds();
        Stopwatch watch = new Stopwatch();
        try (Crowd crowd = new Crowd()) {
            crowd.share(clients, jobs, (number, _) -> testbed.api().register(Jobs.batch(number, count, 0)));
            testbed.await(passive ? "Placed" : "Running", total, metrics -> {
                crowd.requireNoFailure();
                noteLags(metrics);
                if (metrics.allocations() >= total) {
                    figures.putIfAbsent("Until all were placed, s", watch.seconds());
                }
                return done(metrics);
            });
        }
        double seconds = watch.seconds();
        Metrics settled = testbed.settle();
        noteLags(settled);
        if (!passive) {
            figures.put("Until all were running, s", seconds);
        }
        figures.put("Allocations a second", total / seconds);
        figures.put(TIME_EACH, seconds * 1e6 / total);
        figures.put("Processor time of the control plane, s", testbed.serverCpuSeconds() - serverCpu);
        figures.put("Processor time of the simulated nodes, s", testbed.fleetCpuSeconds() - fleetCpu);
        long heap = testbed.liveHeap();
        figures.put("Heap, MB", heap / 1e6);
        figures.put(HEAP_EACH, (double) (heap - heapBefore) / total);
        return holds(settled, total);
    }

    /** Kills and restarts the cluster, has it place one more allocation, and says whether nothing was lost. */
    boolean restart() throws IOException, InterruptedException {
        Stopwatch watch = new Stopwatch();
        testbed.crashAndRestart();
        figures.put("From a kill until ready, s", watch.seconds());
        testbed.api().register(Jobs.batch(jobs, 1, 0));
        testbed.await("Placing one more", total + 1, Metrics::allocations);
        figures.put("From a kill to the next placement, s", watch.seconds());
        if (!passive) {
            testbed.await("Running one more", total + 1, Metrics::running);
            figures.put("From a kill until that was running, s", watch.seconds());
        }
        Metrics settled = testbed.settle();
        figures.put("Heap after the restart, MB", testbed.liveHeap() / 1e6);
        return holds(settled, total + 1);
    }

    Map<String, Double> figures() {
        return figures;
    }

    double figure(String name) {
        return requireNonNull(figures.get(name));
    }

    private long done(Metrics metrics) {
        return passive ? metrics.allocations() : metrics.running();
    }

    private boolean holds(Metrics metrics, long allocations) {
        return metrics.allocations() == allocations && done(metrics) == allocations && metrics.readyNodes() == nodes;
    }

    /** The cluster remembers its greatest delays for minutes, so scrapes that are seconds apart miss none. */
    private void noteLags(Metrics metrics) {
        figures.merge(ORDER_LAG, metrics.sum("order_delay_seconds_max"), Math::max);
        figures.merge(EVENT_LAG, metrics.sum("event_delay_seconds_max"), Math::max);
    }
}
