package dev.caravan.cluster.replica;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share one run of a query, but only a run that began after they all asked. Those who share a
 * run wake together: thousands that passed a lock along, each waiting for a processor in turn, would time out.
 */
final class SharedQuery<T> {
    /** Platform threads, which do not queue behind the callers. */
    private static final Executor RUNNERS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("shared-query").factory());

    private final Supplier<T> query;
    private boolean running;
    private @Nullable CompletableFuture<T> next;

    SharedQuery(Supplier<T> query) {
        this.query = query;
    }

    Optional<T> ask(Duration patience) throws InterruptedException {
        CompletableFuture<T> shared = joinNextRun().orElse(null);
        if (shared == null) {
            try {
                return Optional.of(query.get());
            } finally {
                startNextRun();
            }
        }
        try {
            return Optional.of(shared.get(patience.toNanos(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException _) {
            return Optional.empty();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure);
        }
    }

    /** Empty if nothing is running, and the caller is to run the query itself. */
    private synchronized Optional<CompletableFuture<T>> joinNextRun() {
        if (!running) {
            running = true;
            return Optional.empty();
        }
        if (next == null) {
            next = new CompletableFuture<>();
        }
        return Optional.of(next);
    }

    private synchronized void startNextRun() {
        CompletableFuture<T> run = next;
        next = null;
        running = run != null;
        if (run != null) {
            var _ = run.completeAsync(query, RUNNERS).whenCompleteAsync((_, _) -> startNextRun(), RUNNERS);
        }
    }
}
