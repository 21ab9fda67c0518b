package dev.caravan.gateway;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.caravan.model.Refusal;
import dev.caravan.protocol.node.Join;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Refuses requests before they use up the process's files, which would end a Kafka in the same process. There each
 * takes three sockets: the client's, and both ends of the one to its service.
 */
final class OpenRequests implements GatewayFilter {
    private static final double SHARE_OF_FILES = 0.3;

    /** Any system allows this many, so most processes never load the management beans to ask. */
    private static final int FEW = 64;

    private final AtomicInteger open = new AtomicInteger();
    private final int surelyAllowed;
    private final SingletonSupplier<Long> most;

    /** With 0, the bound follows from the limit on open files. */
    OpenRequests(int setting) {
        surelyAllowed = setting > 0 ? setting : FEW;
        most = SingletonSupplier.of(() -> setting > 0 ? setting : Math.round(fileLimit() * SHARE_OF_FILES));
    }

    private static long fileLimit() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                        && unix.getMaxFileDescriptorCount() > 0
                ? unix.getMaxFileDescriptorCount()
                : Integer.MAX_VALUE;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return counted(exchange.getRequest().getURI().getRawPath(), () -> chain.filter(exchange));
    }

    Mono<Void> counted(String path, Supplier<Mono<Void>> forward) {
        return Mono.using(
                open::incrementAndGet,
                count -> {
                    // A join stands in for a heartbeat.
                    if (count > surelyAllowed && count > most.obtain() && !path.equals(Join.PATH)) {
                        throw new Refusal(
                                Refusal.Kind.TOO_MANY,
                                "the gateway is busy: %d requests are open; nothing was changed, so try again"
                                        .formatted(most.obtain()));
                    }
                    return forward.get();
                },
                _ -> open.decrementAndGet());
    }
}
