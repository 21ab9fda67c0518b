package dev.caravan.gateway;

import dev.caravan.transport.Door;
import dev.caravan.transport.Transport;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cloud.gateway.config.HttpClientProperties;
import org.springframework.cloud.gateway.filter.NettyWriteResponseFilter;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.filter.headers.HttpHeadersFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Wires the gateway. The API is one route, because {@link RoutingRules} decides faster than a list of patterns. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(GatewaySettings.class)
class Routes {
    private static final int WRITE_RESPONSE = NettyWriteResponseFilter.WRITE_RESPONSE_FILTER_ORDER;

    @Bean
    Departure departure(Environment environment) {
        return new Departure(Binder.get(environment)
                .bind("caravan.shutdown.notice", Duration.class)
                .get());
    }

    @Bean
    RegionChoice regionChoice(@Value("${caravan.cluster.region:global}") String region) {
        return new RegionChoice(region);
    }

    @Bean
    DoorFilter doorFilter(Door door, Directory directory) {
        return new DoorFilter(door, directory);
    }

    @Bean
    Clients clients(HttpClient http, Transport transport) {
        return new Clients(http, transport);
    }

    @Bean
    @ConditionalOnProperty("caravan.tls.cert-file")
    SecuredRouting securedRouting(
            Clients clients,
            HttpClient http,
            ObjectProvider<List<HttpHeadersFilter>> headerFilters,
            HttpClientProperties properties) {
        return new SecuredRouting(clients, http, headerFilters, properties);
    }

    @Bean
    LifeWatch lifeWatch(Directory directory) {
        return new LifeWatch(directory::hasFailed);
    }

    @Bean(destroyMethod = "dispose")
    Disposable lifeChecks(LifeWatch lives) {
        return lives.checkEverySecond();
    }

    @Bean
    RouteLocator api(
            Directory directory,
            Clients clients,
            GatewaySettings settings,
            Departure departure,
            LifeWatch lives,
            RegionChoice regions,
            @Value("${caravan.api.max-body-bytes:8388608}") int maxBodyBytes) {
        var forwarding = new Forwarding(
                directory,
                clients,
                new Balancer(settings.breakerWindow(), settings.breakerPause()),
                lives,
                new WebSocketRelay(
                        Math.toIntExact(settings.maxWebsocketMessage().toBytes()), departure),
                settings.hold());
        Route route = Route.async()
                .id("api")
                .predicate(exchange ->
                        RoutingRules.forwards(exchange.getRequest().getURI().getRawPath()))
                .uri("caravan://chosen-per-request")
                .filter(new OrderedGatewayFilter(
                        new RateLimits(settings.readsPerSecond(), settings.writesPerSecond()), WRITE_RESPONSE - 4))
                .filter(new OrderedGatewayFilter(new OpenRequests(settings.maxOpenRequests()), WRITE_RESPONSE - 3))
                .filter(new OrderedGatewayFilter(departure, WRITE_RESPONSE - 2))
                .filter(new OrderedGatewayFilter(new EarlyHeaders(), WRITE_RESPONSE - 1))
                // Inside the filter that writes the answer, so that nothing is tried again once an answer has begun.
                .filter(new OrderedGatewayFilter(
                        new Dispatch(directory, regions, forwarding, maxBodyBytes), WRITE_RESPONSE + 1))
                .build();
        return () -> Flux.just(route);
    }

    @Bean
    RouterFunction<ServerResponse> ownRoutes(
            Directory directory, Clients clients, RegionChoice regions, ApplicationAvailability availability) {
        var docs = new ApiDocs(directory, clients);
        RouterFunction<ServerResponse> own = RouterFunctions.route()
                .GET(ApiDocs.PATH, _ -> docs.answer())
                .GET(ClusterMetrics.PATH, new ClusterMetrics(directory, clients)::answer)
                .add(SwaggerUi.routes())
                .add(WebUi.routes())
                .add(Probes.routes(availability))
                .build();
        // Nearly every request is one to forward, and need not be matched against each of these.
        return request -> {
            String path = request.uri().getRawPath();
            boolean isOwn = !RoutingRules.forwards(path)
                    || (path.equals(ClusterMetrics.PATH)
                            && regions.inQuery(request.exchange().getRequest()).isEmpty());
            return isOwn ? own.route(request) : Mono.empty();
        };
    }

    @Bean
    RequestCounts requestCounts() {
        return new RequestCounts();
    }

    @Bean
    PlainErrors plainErrors() {
        return new PlainErrors();
    }
}
