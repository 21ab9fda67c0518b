package dev.caravan.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Clients that work side by side, each on a virtual thread. It counts those that fail, and remembers the first cause. */
final class Crowd implements AutoCloseable {
    private static final int CONNECTIONS = 256;

    interface Client {
        void run() throws IOException, InterruptedException;
    }

    /** One of a series of requests, with the {@link System#nanoTime} at which it was due. */
    interface Request {
        void send(long number, long due) throws IOException, InterruptedException;
    }

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final AtomicInteger working = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicReference<String> firstCause = new AtomicReference<>("");

    void add(Client client) {
        working.incrementAndGet();
        threads.execute(() -> {
            try {
                client.run();
            } catch (IOException | InterruptedException | RuntimeException failure) {
                firstCause.compareAndSet(
                        "", failure instanceof Abandoned ? String.valueOf(failure.getMessage()) : failure.toString());
                failures.incrementAndGet();
            } finally {
                working.decrementAndGet();
            }
        });
    }

    /** Has some clients share the numbers below a total, each sending its next request once its last is answered. */
    void share(int clients, long total, Request request) {
        AtomicLong next = new AtomicLong();
        for (int i = 0; i < clients; i++) {
            add(() -> {
                for (long number = next.getAndIncrement(); number < total; number = next.getAndIncrement()) {
                    request.send(number, System.nanoTime());
                }
            });
        }
    }

    /** Sends requests on a fixed timetable, whether or not earlier ones are answered, so a stall shows in all that it delays. */
    void pace(int perSecond, long total, Request request) {
        Semaphore connections = new Semaphore(CONNECTIONS, true);
        arrive(perSecond, total, (number, due) -> {
            connections.acquire();
            try {
                request.send(number, due);
            } finally {
                connections.release();
            }
        });
    }

    /** The same, however many are unanswered. */
    void arrive(int perSecond, long total, Request request) {
        long start = System.nanoTime();
        add(() -> {
            for (long i = 0; i < total; i++) {
                long number = i;
                long due = start + Math.round(number * 1e9 / perSecond);
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                add(() -> request.send(number, due));
            }
        });
    }

    boolean isWorking() {
        return working.get() > 0;
    }

    /** Waits for every client, and meanwhile runs a task a few times a second. */
    void await(Client meanwhile) throws IOException, InterruptedException {
        while (isWorking()) {
            meanwhile.run();
            Thread.sleep(200);
        }
    }

    void requireNoFailure() {
        if (failures.get() > 0) {
            throw new Abandoned(requireNonNull(firstCause.get()));
        }
    }

    void checkNoFailure(Report report, String claim) {
        int failed = failures.get();
        report.check(
                failed == 0,
                failed == 0 ? claim : "%s: %d failed, the first with %s".formatted(claim, failed, firstCause.get()));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
