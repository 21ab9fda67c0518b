package dev.caravan.gateway;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.caravan.model.Refusal;
import dev.caravan.protocol.node.Join;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class OpenRequestsTest {
    private final OpenRequests limit = new OpenRequests(1);

    @Test
    void refusesAllButJoinsUntilAnOpenRequestIsAbandoned() {
        Disposable blocked = request("/v1/jobs", Mono.never()).subscribe();
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(request("/v1/jobs", Mono.empty())::block)
                .matches(refusal -> refusal.kind() == Refusal.Kind.TOO_MANY);
        assertThatNoException().isThrownBy(request(Join.PATH, Mono.empty())::block);

        blocked.dispose();

        assertThatNoException().isThrownBy(request("/v1/jobs", Mono.empty())::block);
    }

    private Mono<Void> request(String path, Mono<Void> answer) {
        return limit.counted(path, () -> answer);
    }
}
