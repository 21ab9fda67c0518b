package dev.caravan.applier.commit;

import dev.caravan.applier.commit.Decider.Decided;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Passes decisions to the committing thread, which takes whatever there is. */
final class Handover {
    private OpenBatch open = new OpenBatch();

    void add(Decided decided, boolean alone) throws InterruptedException {
        List<OpenBatch.Row> rows =
                decided.decision().changes().stream().map(OpenBatch.Row::of).toList();
        synchronized (this) {
            while (open.isFull() || (alone && !open.isEmpty())) {
                wait();
            }
            boolean first = open.isEmpty();
            open.add(decided, rows, alone);
            if (first || open.isFull()) {
                notifyAll();
            }
        }
    }

    /** Lets the open batch gather for a time, or until it is full. */
    synchronized void gather(Duration time) throws InterruptedException {
        long deadline = System.nanoTime() + time.toNanos();
        while (!open.isFull() && System.nanoTime() < deadline) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    synchronized Optional<OpenBatch> take(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (open.isEmpty()) {
            if (System.nanoTime() >= deadline) {
                return Optional.empty();
            }
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        OpenBatch taken = open;
        open = new OpenBatch();
        notifyAll();
        return Optional.of(taken);
    }
}
