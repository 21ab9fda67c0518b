package dev.caravan.gateway;

import dev.caravan.model.Refusal;
import dev.caravan.transport.LongRequests;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.reactivestreams.Publisher;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Begins the gateway's shutdown. It serves on while load balancers notice that it is not ready, and then ends the
 * requests that would never end by themselves, so that the server need only wait for the others.
 */
final class Departure implements GatewayFilter, SmartLifecycle {
    static final String CAUSE = "this gateway is shutting down";

    private final Duration notice;
    private final Set<Sinks.One<Boolean>> waiting = ConcurrentHashMap.newKeySet();
    private volatile boolean running;
    private volatile boolean leaving;

    Departure(Duration notice) {
        this.notice = notice;
    }

    /** Gives a value when it is time to go. Each subscriber has its own sink, as a shared one copies its list for each. */
    Mono<Boolean> signal() {
        return Mono.defer(() -> {
            Sinks.One<Boolean> own = Sinks.one();
            waiting.add(own);
            return (leaving ? Mono.just(true) : own.asMono()).doFinally(_ -> waiting.remove(own));
        });
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (isEndless(request)) {
            var response = new ServerHttpResponseDecorator(exchange.getResponse()) {
                @Override
                public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
                    return super.writeWith(Flux.from(body).takeUntilOther(signal()));
                }
            };
            return chain.filter(exchange.mutate().response(response).build());
        }
        if (LongRequests.isBlockingQuery(
                request.getMethod().name(), request.getURI().getRawQuery())) {
            Mono<Void> turnedAway = signal().flatMap(_ ->
                    exchange.getResponse().isCommitted() ? Mono.never() : Mono.error(Refusal.unavailable(CAUSE)));
            return Mono.firstWithSignal(chain.filter(exchange), turnedAway);
        }
        return chain.filter(exchange);
    }

    /** Only these may be ended as if they were whole. A download that is cut short must look broken. */
    private static boolean isEndless(ServerHttpRequest request) {
        String path = request.getURI().getRawPath();
        return path.equals(LongRequests.EVENT_STREAM)
                || path.equals("/v1/agent/monitor")
                || path.startsWith("/v1/client/fs/stream/")
                || (path.startsWith("/v1/client/fs/logs/")
                        && "true".equals(request.getQueryParams().getFirst("follow")));
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void stop() {
        running = false;
        try {
            Thread.sleep(notice);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        leaving = true;
        for (Sinks.One<Boolean> request : waiting) {
            var _ = request.tryEmitValue(true);
        }
    }
}
