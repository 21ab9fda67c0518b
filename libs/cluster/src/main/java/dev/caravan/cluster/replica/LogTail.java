package dev.caravan.cluster.replica;

import dev.caravan.cluster.log.ChangeLog;
import dev.caravan.cluster.log.Committed;
import dev.caravan.protocol.log.LogRecord;
import dev.caravan.protocol.log.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * Lets any number of readers follow the log, each at its own pace. The latest batches are shared from memory, and a
 * reader that is further back reads PostgreSQL, so nothing piles up for one that is slow.
 *
 * @param <T> what readers get for a batch. It is made once, by the first who needs it.
 */
public final class LogTail<T> implements AutoCloseable {
    private static final long HELD_BYTES = 4 << 20;

    /** Readers of the past share the pool of connections with every consistent read. */
    private static final int FETCHES_AT_ONCE = 2;

    /** The log no longer leads on from where a reader stands. */
    public static final class Gap extends RuntimeException {
        private static final long serialVersionUID = 1;

        Gap(String cause) {
            super(cause);
        }
    }

    private record Held<T>(Committed committed, Instant since, SingletonSupplier<T> view) {}

    private final ChangeLog log;
    private final Function<Committed, T> view;
    private final Semaphore fetches = new Semaphore(FETCHES_AT_ONCE, true);
    private final NavigableMap<Long, Held<T>> recent = new TreeMap<>();
    private final List<Runnable> stops;
    private long heldBytes;
    private long end;
    private long reloads;

    public LogTail(ChangeLog log, Replica replica, Function<Committed, T> view) {
        this.log = log;
        this.view = view;
        stops = List.of(replica.onCommit(this::append), replica.follow(advance -> {
            if (advance.reloaded()) {
                restartAt(advance.after().index());
            }
        }));
    }

    /** Reads from the batch that holds an index. That batch may begin earlier. */
    public Reader from(long index) {
        return new Reader(index - 1);
    }

    private synchronized void append(Committed committed) {
        end = committed.last().index();
        recent.put(end, hold(committed, Instant.now()));
        heldBytes += committed.bytes();
        while (heldBytes > HELD_BYTES && recent.size() > 1) {
            heldBytes -= recent.pollFirstEntry().getValue().committed().bytes();
        }
        notifyAll();
    }

    private synchronized void restartAt(long index) {
        recent.clear();
        heldBytes = 0;
        end = index;
        reloads++;
        notifyAll();
    }

    private Held<T> hold(Committed committed, Instant since) {
        return new Held<>(committed, since, SingletonSupplier.of(() -> view.apply(committed)));
    }

    @Override
    public void close() {
        stops.forEach(Runnable::run);
    }

    /** One reader's place in the log. It belongs to one thread. */
    public final class Reader {
        private final Deque<LogRecord> fetched = new ArrayDeque<>();
        private long index;
        private @Nullable Position position;
        private long reloadsSeen;
        private Instant committedAt = Instant.EPOCH;

        private Reader(long index) {
            synchronized (LogTail.this) {
                reloadsSeen = reloads;
            }
            this.index = index;
        }

        /** Everything up to this index has been read. */
        public long index() {
            return index;
        }

        /** When the batch last read was committed. Of one that had left memory, when it was decided, which is earlier. */
        public Instant committedAt() {
            return committedAt;
        }

        /**
         * The next batch, if there is one or one comes in time.
         *
         * @throws Gap if that batch is no longer kept, or the last one was lost with the database
         */
        public Optional<T> next(Duration patience) throws InterruptedException {
            if (fetched.isEmpty() && !awaitMore(patience)) {
                return Optional.empty();
            }
            Held<T> next = fetched.isEmpty() ? inMemory() : null;
            if (next == null) {
                Committed past = Committed.of(fetch());
                next = hold(past, past.batch().entries().getLast().commit().time());
            }
            Position previous = next.committed().previous();
            if (previous.index() > index) {
                throw new Gap("the log no longer holds index " + (index + 1));
            }
            if (position != null && !previous.equals(position)) {
                throw wentBack();
            }
            position = next.committed().last();
            index = position.index();
            committedAt = next.since();
            return Optional.of(next.view().obtain());
        }

        private boolean awaitMore(Duration patience) throws InterruptedException {
            long deadline = System.nanoTime() + patience.toNanos();
            synchronized (LogTail.this) {
                while (end <= index && reloadsSeen == reloads && System.nanoTime() < deadline) {
                    TimeUnit.NANOSECONDS.timedWait(LogTail.this, deadline - System.nanoTime());
                }
                if (reloadsSeen != reloads && position != null && end < index) {
                    throw wentBack();
                }
                reloadsSeen = reloads;
                return end > index;
            }
        }

        private @Nullable Held<T> inMemory() {
            synchronized (LogTail.this) {
                Map.Entry<Long, Held<T>> next = recent.higherEntry(index);
                return next != null && next.getValue().committed().previous().index() <= index ? next.getValue() : null;
            }
        }

        private LogRecord fetch() throws InterruptedException {
            if (fetched.isEmpty()) {
                fetches.acquire();
                try {
                    fetched.addAll(log.after(index));
                } finally {
                    fetches.release();
                }
            }
            if (fetched.isEmpty()) {
                throw wentBack();
            }
            return fetched.removeFirst();
        }

        private Gap wentBack() {
            return new Gap("the database has gone back to before index " + index);
        }
    }
}
