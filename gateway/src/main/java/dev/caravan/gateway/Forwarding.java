package dev.caravan.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.gateway.Destination.Leader;
import dev.caravan.gateway.Destination.Region;
import dev.caravan.gateway.Destination.Service;
import dev.caravan.model.Refusal;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLHandshakeException;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.http.HttpMethod;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;

/**
 * Gets a request to an instance of its destination. While there is none, or none takes the connection, it holds the
 * request and tries again. Only a read is ever sent twice.
 */
final class Forwarding {
    private static final int LONGEST_PAUSE_MILLIS = 150;

    private final Directory directory;
    private final Clients clients;
    private final Balancer balancer;
    private final LifeWatch lives;
    private final WebSocketRelay webSockets;
    private final Duration hold;

    Forwarding(
            Directory directory,
            Clients clients,
            Balancer balancer,
            LifeWatch lives,
            WebSocketRelay webSockets,
            Duration hold) {
        this.directory = directory;
        this.clients = clients;
        this.balancer = balancer;
        this.lives = lives;
        this.webSockets = webSockets;
        this.hold = hold;
    }

    Mono<Void> deliver(ServerWebExchange exchange, GatewayFilterChain chain, Destination destination) {
        ServerWebExchange outgoing = destination instanceof Region(String name)
                ? exchange.mutate()
                        .request(request -> request.header(RegionChoice.HEADER, UriUtils.encode(name, UTF_8)))
                        .build()
                : exchange;
        return new Delivery(outgoing, chain, destination).attempt();
    }

    /** One request's attempts, which follow one another. */
    private final class Delivery {
        private final ServerWebExchange exchange;
        private final GatewayFilterChain chain;
        private final Destination destination;
        private final Set<String> tried = new HashSet<>();
        private String tlsTrouble = "";
        private boolean held;
        private long heldSince;

        Delivery(ServerWebExchange exchange, GatewayFilterChain chain, Destination destination) {
            this.exchange = exchange;
            this.chain = chain;
            this.destination = destination;
        }

        Mono<Void> attempt() {
            return directory.addresses(destination).flatMap(addresses -> {
                List<String> untried = addresses.stream()
                        .filter(address -> !tried.contains(address))
                        .toList();
                return untried.isEmpty()
                        ? nextRound()
                        : balancer.choose(destination, untried).flatMap(this::attempt);
            });
        }

        private Mono<Void> attempt(String address) {
            tried.add(address);
            long began = System.nanoTime();
            return send(address)
                    .doOnSuccess(_ -> balancer.answered(destination, address))
                    .onErrorResume(this::isConnectionTrouble, trouble -> {
                        balancer.failed(destination, address, trouble);
                        // A blocking query can outlast several instances, and is held anew for each.
                        held &= wasNeverSent(trouble) || System.nanoTime() - began < hold.toNanos();
                        return recover(trouble);
                    });
        }

        private Mono<Void> send(String address) {
            URI asked = exchange.getRequest().getURI();
            String target = clients.url(destination, address)
                    + asked.getRawPath()
                    + (asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery());
            if (WebSocketRelay.isAsked(exchange.getRequest())) {
                return webSockets.relay(
                        exchange, clients.of(destination), URI.create(target.replaceFirst("^http", "ws")));
            }
            exchange.getAttributes().put(ServerWebExchangeUtils.GATEWAY_REQUEST_URL_ATTR, URI.create(target));
            exchange.getAttributes().put(SecuredRouting.DESTINATION, destination);
            return destination instanceof Service || destination instanceof Leader
                    ? Mono.firstWithSignal(chain.filter(exchange), lives.failureOf(address))
                    : chain.filter(exchange);
        }

        private boolean isConnectionTrouble(Throwable failure) {
            return (failure instanceof IOException || failure instanceof AbortedException)
                    && !exchange.getResponse().isCommitted();
        }

        private static boolean wasNeverSent(Throwable trouble) {
            return trouble instanceof ConnectException
                    || trouble instanceof NoRouteToHostException
                    || trouble instanceof UnknownHostException
                    || trouble instanceof SSLHandshakeException;
        }

        private Mono<Void> recover(Throwable trouble) {
            if (trouble instanceof SSLHandshakeException && trouble.getCause() instanceof CertificateException wrong) {
                tlsTrouble = String.valueOf(wrong.getMessage());
            }
            if (!wasNeverSent(trouble) && !isRead()) {
                return Mono.error(
                        Refusal.unavailable("lost the connection to the %s; the outcome of this request is unknown"
                                .formatted(destination.description())));
            }
            ServerWebExchangeUtils.reset(exchange);
            return attempt();
        }

        /** Opening a WebSocket is a GET, but may start a command. */
        private boolean isRead() {
            return exchange.getRequest().getMethod().equals(HttpMethod.GET)
                    && !WebSocketRelay.isAsked(exchange.getRequest());
        }

        private Mono<Void> nextRound() {
            if (!tlsTrouble.isEmpty()) {
                return Mono.error(Refusal.unavailable(
                        "the %s is not trusted: %s".formatted(destination.description(), tlsTrouble)));
            }
            if (!held) {
                held = true;
                heldSince = System.nanoTime();
            } else if (System.nanoTime() - heldSince > hold.toNanos()) {
                return Mono.error(Refusal.unavailable("no %s is available".formatted(destination.description())));
            }
            tried.clear();
            int pause = ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS / 3, LONGEST_PAUSE_MILLIS);
            return Mono.delay(Duration.ofMillis(pause)).flatMap(_ -> attempt());
        }
    }
}
