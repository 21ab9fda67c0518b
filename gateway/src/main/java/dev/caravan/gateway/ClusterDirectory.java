package dev.caravan.gateway;

import dev.caravan.cluster.ControlPlane;
import dev.caravan.cluster.Member;
import dev.caravan.gateway.Destination.Agent;
import dev.caravan.gateway.Destination.AgentOfAllocation;
import dev.caravan.gateway.Destination.AnyAgent;
import dev.caravan.gateway.Destination.Leader;
import dev.caravan.gateway.Destination.Service;
import dev.caravan.model.Refusal;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Tables;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Finds services in the membership table and agents in the replica. Both are in memory and kept current. */
@Component
final class ClusterDirectory implements Directory {
    private static final int AGENTS_TO_OFFER = 3;

    private final ControlPlane cluster;

    ClusterDirectory(ControlPlane cluster) {
        this.cluster = cluster;
    }

    @Override
    public Mono<List<String>> addresses(Destination destination) {
        return switch (destination) {
            case Service service ->
                Mono.just(addresses(cluster.membership().members().stream()
                        .filter(member -> member.status() == Member.Status.ALIVE
                                && member.role().equals(service.role()))));
            case Leader _ -> Mono.just(addresses(cluster.membership().leader().stream()));
            case Destination.ProcessOf(String name) -> Mono.fromSupplier(() -> servicesBeside(name));
            case Agent(String id) -> agent(state -> state.find(Tables.NODES, id), "node not found: " + id);
            case AgentOfAllocation(String id) ->
                agent(
                        state -> state.find(Tables.ALLOCATIONS, id)
                                .flatMap(found -> state.find(Tables.NODES, found.nodeId())),
                        "Unknown allocation \"%s\"".formatted(id));
            case Destination.Region(String name) ->
                find(
                                state -> state.find(Tables.REGIONS, name),
                                "no path to region \"%s\": this cluster is region \"%s\", and has not joined it"
                                        .formatted(name, cluster.settings().region()),
                                Refusal::invalid)
                        .map(region -> region.addresses());
            case AnyAgent _ ->
                Mono.just(cluster.replica().current().all(Tables.NODES).stream()
                        .filter(node -> node.status() == NodeStatus.READY)
                        .map(node -> node.profile().httpAddr())
                        .filter(address -> !address.isEmpty())
                        .limit(AGENTS_TO_OFFER)
                        .toList());
        };
    }

    /** A process is named after its service's instance, or {@code combined} where it hosts them all. */
    @Override
    public Map<String, String> processes() {
        Map<String, String> named = new TreeMap<>();
        cluster.membership().members().stream()
                .filter(member -> member.status() == Member.Status.ALIVE)
                .collect(Collectors.groupingBy(Member::process))
                .values()
                .forEach(hosted -> named.put(
                        hosted.size() == 1 ? hosted.getFirst().id() : "combined",
                        hosted.getFirst().address()));
        return named;
    }

    @Override
    public boolean hasFailed(String address) {
        return cluster.membership().members().stream()
                .filter(member -> member.address().equals(address))
                .max(Comparator.comparing(Member::startedAt))
                .filter(member -> member.status() == Member.Status.FAILED)
                .isPresent();
    }

    @Override
    public boolean knowsOtherRegions() {
        return !cluster.replica().current().all(Tables.REGIONS).isEmpty();
    }

    @Override
    public boolean knowsRegion(String name) {
        return cluster.replica().current().all(Tables.REGIONS).stream()
                .anyMatch(region -> region.name().equalsIgnoreCase(name));
    }

    /** Any service in a member's process can speak for that process, but a gateway only forwards. */
    private List<String> servicesBeside(String name) {
        String region = cluster.settings().region();
        List<Member> alive = cluster.membership().members().stream()
                .filter(member -> member.status() == Member.Status.ALIVE)
                .toList();
        Member named = alive.stream()
                .filter(member -> name.equals(member.id()) || name.equals(member.id() + "." + region))
                .findFirst()
                .orElseThrow(
                        () -> Refusal.notFound("no live member of region %s is named \"%s\"".formatted(region, name)));
        List<String> services = addresses(alive.stream()
                .filter(member -> member.process().equals(named.process()))
                .filter(member -> Stream.of(Service.values())
                        .anyMatch(service -> service.role().equals(member.role()))));
        if (services.isEmpty()) {
            throw new Refusal(
                    Refusal.Kind.NOT_IMPLEMENTED,
                    "a gateway does not stream its log: read it where the process writes it");
        }
        return services;
    }

    private static List<String> addresses(Stream<Member> members) {
        return members.map(Member::address).toList();
    }

    /** Only a miss pays for a consistent read, which may wait and so must leave the event loop. */
    private <R> Mono<R> find(
            Function<ClusterState, Optional<R>> lookUp, String unknown, Function<String, Refusal> refusal) {
        return Mono.justOrEmpty(lookUp.apply(cluster.replica().current()))
                .switchIfEmpty(Mono.fromCallable(() ->
                                lookUp.apply(cluster.replica().consistent()).orElseThrow(() -> refusal.apply(unknown)))
                        .subscribeOn(Schedulers.boundedElastic()));
    }

    private Mono<List<String>> agent(Function<ClusterState, Optional<Node>> lookUp, String unknown) {
        return find(lookUp, unknown, Refusal::notFound).map(node -> {
            if (node.profile().httpAddr().isEmpty()) {
                throw Refusal.notFound("node %s is simulated and has no agent to ask".formatted(node.name()));
            }
            return List.of(node.profile().httpAddr());
        });
    }
}
