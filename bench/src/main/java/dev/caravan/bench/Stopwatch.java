package dev.caravan.bench;

import java.time.Duration;

/** The time since it was made. */
final class Stopwatch {
    private final long start = System.nanoTime();

    double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    boolean hasRun(Duration length) {
        return System.nanoTime() - start >= length.toNanos();
    }
}
