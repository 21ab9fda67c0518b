package dev.caravan.bench;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The indexes that one blocking query or stream has been shown, each with the {@link System#nanoTime} of that. */
final class Sightings {
    private final NavigableMap<Long, Long> times = new TreeMap<>();
    private final boolean seesEach;

    private Sightings(boolean seesEach) {
        this.seesEach = seesEach;
    }

    /** A stream must be shown every index. */
    static Sightings ofStream() {
        return new Sightings(true);
    }

    /** A blocking query may learn of several writes at once, from a later index. */
    static Sightings ofQuery() {
        return new Sightings(false);
    }

    synchronized void add(long index, long time) {
        times.putIfAbsent(index, time);
    }

    synchronized boolean hasReached(long index) {
        return times.ceilingKey(index) != null;
    }

    /** Adds how long after it was due each write was seen, and gives how many never were. */
    synchronized int match(Map<Long, Long> dueByIndex, Latencies delays) {
        int missed = 0;
        for (Map.Entry<Long, Long> write : dueByIndex.entrySet()) {
            Map.Entry<Long, Long> seen = times.ceilingEntry(write.getKey());
            if (seen == null || (seesEach && !seen.getKey().equals(write.getKey()))) {
                missed++;
            } else {
                delays.add(seen.getValue() - write.getValue());
            }
        }
        return missed;
    }
}
