package dev.caravan.gateway;

import dev.caravan.gateway.Destination.Agent;
import dev.caravan.gateway.Destination.AgentOfAllocation;
import dev.caravan.gateway.Destination.AnyAgent;
import dev.caravan.gateway.Destination.Leader;
import dev.caravan.gateway.Destination.Service;
import dev.caravan.model.Refusal;
import dev.caravan.model.json.Json;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Serves the description of the whole API. A node's routes are in it whenever some agent answers. */
final class ApiDocs {
    static final String PATH = "/v3/api-docs";

    private static final Duration LIMIT = Duration.ofSeconds(50);

    private record Part(Destination source, JsonNode document) {}

    private final Directory directory;
    private final Clients clients;

    ApiDocs(Directory directory, Clients clients) {
        this.directory = directory;
        this.clients = clients;
    }

    Mono<ServerResponse> answer() {
        Flux<Part> services = Flux.fromArray(Service.values())
                .flatMapSequential(service -> fetch(service)
                        .switchIfEmpty(Mono.error(
                                () -> Refusal.unavailable("no %s is available".formatted(service.description())))));
        return Flux.mergeSequential(services, fetch(new AnyAgent()))
                .collect(
                        OpenApiDocument::new,
                        (whole, part) ->
                                whole.add(owner(part.source()), part.document(), path -> leadsTo(path, part.source())))
                .flatMap(whole -> ServerResponse.ok()
                        .contentType(MediaType.APPLICATION_JSON)
                        .bodyValue(Json.API.writeValueAsBytes(whole.json())));
    }

    /** The document of the first instance that gives one. */
    private Mono<Part> fetch(Destination source) {
        return directory
                .addresses(source)
                .flatMapIterable(Function.identity())
                .concatMap(address -> clients.of(source)
                        .get()
                        .uri(clients.url(source, address) + PATH)
                        .responseSingle(
                                (response, body) -> response.status().code() == 200 ? body.asByteArray() : Mono.empty())
                        .map(body -> new Part(source, Json.API.readTree(body)))
                        .timeout(LIMIT)
                        .onErrorComplete())
                .next();
    }

    private static String owner(Destination source) {
        return source instanceof Service service ? service.name().toLowerCase(Locale.ROOT) : "agent";
    }

    private static boolean leadsTo(String path, Destination source) {
        if (!path.startsWith(RoutingRules.API) || path.startsWith("/v1/internal/") || path.contains("*")) {
            return false;
        }
        return source.equals(
                switch (RoutingRules.destination(path, _ -> "any")) {
                    case Service service -> service;
                    case Leader _, Destination.ProcessOf _ -> Service.APPLIER;
                    case Agent _, AgentOfAllocation _, AnyAgent _ -> new AnyAgent();
                    case Destination.Region region -> region;
                });
    }
}
