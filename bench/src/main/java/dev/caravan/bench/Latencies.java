package dev.caravan.bench;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** A distribution of times, which any thread may add to. */
final class Latencies {
    private final Histogram microseconds = new SynchronizedHistogram(3);

    /** Adds the time since a {@link System#nanoTime}. */
    void addSince(long due) {
        add(System.nanoTime() - due);
    }

    void add(long nanoseconds) {
        microseconds.recordValue(Math.max(0, nanoseconds / 1000));
    }

    long count() {
        return microseconds.getTotalCount();
    }

    void addTo(Report report, String name) {
        report.table("Latency", "count", "p50, ms", "p99, ms", "max, ms")
                .row(name, (double) count(), millisAt(50), millisAt(99), millisAt(100));
    }

    private double millisAt(double percentile) {
        return microseconds.getValueAtPercentile(percentile) / 1e3;
    }
}
