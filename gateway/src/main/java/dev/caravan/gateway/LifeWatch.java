package dev.caravan.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Schedulers;

/**
 * Ends the requests that wait on an instance which has failed. A frozen process keeps its connections open, and with no
 * time limit only the membership table tells it from a slow one.
 */
final class LifeWatch {
    private final Predicate<String> hasFailed;
    private final Map<MonoSink<Void>, String> waiting = new ConcurrentHashMap<>();
    private volatile Set<String> suspects = Set.of();

    LifeWatch(Predicate<String> hasFailed) {
        this.hasFailed = hasFailed;
    }

    /** One timer serves all requests, of which thousands may be blocking queries. */
    Disposable checkEverySecond() {
        return Schedulers.parallel().schedulePeriodically(this::check, 1, 1, SECONDS);
    }

    /** Never completes, and fails once the instance at the address has. */
    Mono<Void> failureOf(String address) {
        return Mono.create(request -> {
            waiting.put(request, address);
            request.onDispose(() -> waiting.remove(request));
        });
    }

    /** It takes two checks in a row, as everyone looks failed for a moment when the database returns. */
    void check() {
        Set<String> earlier = suspects;
        Set<String> now = waiting.values().stream().distinct().filter(hasFailed).collect(toSet());
        suspects = now;
        waiting.forEach((request, address) -> {
            if (earlier.contains(address) && now.contains(address)) {
                request.error(new IOException(address + " has failed"));
            }
        });
    }
}
