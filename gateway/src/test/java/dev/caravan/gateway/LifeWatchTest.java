package dev.caravan.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LifeWatchTest {
    private final Set<String> failed = new HashSet<>();
    private final List<String> asked = new ArrayList<>();
    private final LifeWatch watch = new LifeWatch(address -> {
        asked.add(address);
        return failed.contains(address);
    });

    @Test
    void endsOnlyTheRequestsOfAnInstanceThatFailedTwoChecksInARow() {
        CompletableFuture<Void> frozen = watch.failureOf("a:1").toFuture();
        CompletableFuture<Void> slow = watch.failureOf("b:1").toFuture();

        failed.addAll(Set.of("a:1", "b:1"));
        watch.check();
        failed.clear();
        watch.check();
        failed.add("a:1");
        watch.check();
        assertThat(frozen).isNotDone();

        watch.check();
        assertThat(frozen.exceptionNow()).hasMessage("a:1 has failed");
        assertThat(slow).isNotDone();
    }

    @Test
    void asksOnceForAnInstanceHoweverManyWaitAndNotOnceTheyHaveGone() {
        List<CompletableFuture<Void>> requests = Stream.generate(
                        () -> watch.failureOf("a:1").toFuture())
                .limit(100)
                .toList();

        watch.check();
        requests.forEach(request -> request.cancel(false));
        watch.check();

        assertThat(asked).containsExactly("a:1");
    }
}
