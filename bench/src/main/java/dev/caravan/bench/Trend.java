package dev.caravan.bench;

import java.util.Collections;
import java.util.List;

/** Evenly spaced samples of something that should level off. */
record Trend(List<Double> samples) {
    /**
     * The peak of the last third over that of the middle third. The first third is for warming up, peaks see through
     * a sawtooth, and steady growth from nothing gives 1.5.
     */
    double growth() {
        int third = samples.size() / 3;
        int last = samples.size() - third;
        return Collections.max(samples.subList(last, samples.size()))
                / Collections.max(samples.subList(last - third, last));
    }
}
