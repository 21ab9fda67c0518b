package dev.caravan.gateway;

import dev.caravan.gateway.Destination.Agent;
import dev.caravan.gateway.Destination.AgentOfAllocation;
import dev.caravan.gateway.Destination.Leader;
import dev.caravan.gateway.Destination.Service;
import dev.caravan.model.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who answers a path. It reads the path as it was sent, so that an encoded slash is part of a name. */
final class RoutingRules {
    static final String API = "/v1/";

    private static final String WELL_KNOWN = "/.well-known/";
    private static final Destination LEADER = new Leader();

    private RoutingRules() {}

    /** Whether a path is for a service, a node or another region to answer. */
    static boolean forwards(String rawPath) {
        return rawPath.startsWith(API) || rawPath.startsWith(WELL_KNOWN);
    }

    /**
     * Where a path that is {@linkplain #forwards forwarded} goes.
     *
     * @param query gives a parameter of the request, which few routes need
     */
    static Destination destination(String rawPath, Function<String, @Nullable String> query) {
        if (rawPath.startsWith(WELL_KNOWN)) {
            return Service.JOBS;
        }
        Supplier<@Nullable String> nodeId = () -> query.apply("node_id");
        List<String> path = List.of(rawPath.substring(API.length()).split("/", -1));
        String second = segment(path, 1);
        return switch (path.getFirst()) {
            case "job" -> job(path.size() > 2 ? path.getLast() : "", query);
            case "allocation" -> segment(path, 2).equals("checks") ? allocation(second) : Service.JOBS;
            case "system" -> Service.SCHEDULER;
            case "evaluation", "evaluations" -> Service.BROKER;
            case "deployment", "deployments" -> Service.WATCHER;
            case "stack", "stacks", "stack-run" -> Service.WATCHER;
            case "volume", "volumes", "plugin", "plugins" -> Service.WATCHER;
            case "node" -> isAny(second, "pool", "pools") ? Service.JOBS : LEADER;
            case "nodes" -> LEADER;
            case "status" -> second.equals("peers") ? Service.APPLIER : LEADER;
            case "regions" -> Service.APPLIER;
            case "operator" ->
                switch (second) {
                    case "scheduler" -> Service.SCHEDULER;
                    case "keyring" -> Service.JOBS;
                    case "regions" -> Service.APPLIER;
                    default -> LEADER;
                };
            case "internal" ->
                switch (second) {
                    case "nodes" -> LEADER;
                    case "csi", "vault" -> Service.WATCHER;
                    case "regions" -> Service.APPLIER;
                    default -> Service.JOBS;
                };
            case "agent" -> agent(second, nodeId, query);
            case "client" -> client(path, nodeId);
            default -> Service.JOBS;
        };
    }

    private static Destination job(String ending, Function<String, @Nullable String> query) {
        String allocation = ending.equals("action") ? query.apply("allocID") : null;
        if (allocation != null && !allocation.isEmpty()) {
            return new AgentOfAllocation(allocation);
        }
        return isAny(ending, "plan", "explain") ? Service.SCHEDULER : Service.JOBS;
    }

    private static Destination agent(
            String topic, Supplier<@Nullable String> nodeId, Function<String, @Nullable String> query) {
        return switch (topic) {
            case "schedulers" -> Service.SCHEDULER;
            case "keyring" -> Service.JOBS;
            case "members", "force-leave", "join" -> Service.APPLIER;
            case "monitor" -> namedNode(nodeId).orElseGet(() -> server(query.apply("server_id")));
            default -> LEADER;
        };
    }

    private static Destination server(@Nullable String name) {
        return name == null || isAny(name, "", "leader") ? LEADER : new Destination.ProcessOf(name);
    }

    private static Destination client(List<String> path, Supplier<@Nullable String> nodeId) {
        return switch (segment(path, 1)) {
            case "allocation" -> allocation(segment(path, 2));
            case "fs" -> allocation(segment(path, 3));
            // No agent has it, and any service says why.
            case "identity" -> Service.JOBS;
            default ->
                namedNode(nodeId)
                        .orElseThrow(() -> Refusal.invalid("this route is about one node: name it with node_id"));
        };
    }

    private static Destination allocation(String id) {
        if (id.isEmpty()) {
            throw Refusal.invalid("this route needs an allocation ID in its path");
        }
        return new AgentOfAllocation(id);
    }

    private static Optional<Destination> namedNode(Supplier<@Nullable String> nodeId) {
        return Optional.ofNullable(nodeId.get()).filter(id -> !id.isEmpty()).map(Agent::new);
    }

    private static String segment(List<String> path, int position) {
        return position < path.size() ? path.get(position) : "";
    }

    private static boolean isAny(String segment, String one, String other) {
        return segment.equals(one) || segment.equals(other);
    }
}
