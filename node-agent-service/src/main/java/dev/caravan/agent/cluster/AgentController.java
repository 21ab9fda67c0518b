package dev.caravan.agent.cluster;

import dev.caravan.agent.allocation.Allocations;
import dev.caravan.agent.node.NodeDescription;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.web.Capability;
import dev.caravan.web.GoDuration;
import dev.caravan.web.Requires;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Says who this agent is, which is how the stock CLI's {@code -self} finds its node, and whether it is ready. */
@RestController
class AgentController {
    private final Gateway gateway;
    private final NodeDescription node;
    private final Allocations allocations;

    AgentController(Gateway gateway, NodeDescription node, Allocations allocations) {
        this.gateway = gateway;
        this.node = node;
        this.allocations = allocations;
    }

    @Requires(Capability.AGENT_READ)
    @GetMapping("/v1/agent/self")
    Map<String, Map<String, ?>> self() {
        NodeProfile profile = node.current();
        return Map.of(
                "config",
                        Map.of(
                                "Region",
                                gateway.region(),
                                "Datacenter",
                                profile.datacenter(),
                                "NodeName",
                                profile.name()),
                "member", Map.of("Name", profile.name()),
                "stats", Map.of("client", statistics()));
    }

    /** The stock CLI's {@code check} judges an agent by these. */
    private Map<String, String> statistics() {
        Map<String, String> figures = new TreeMap<>(Map.of(
                "node_id", gateway.nodeId(),
                "num_allocations", String.valueOf(allocations.all().size()),
                "known_servers", gateway.region().isEmpty() ? "0" : "1"));
        gateway.link().ifPresent(link -> {
            figures.put("last_heartbeat", GoDuration.format(Duration.between(link.lastContact(), Instant.now())));
            figures.put("heartbeat_ttl", GoDuration.format(link.longestSilence()));
        });
        return figures;
    }

    @Requires(Capability.NONE)
    @GetMapping("/v1/agent/health")
    ResponseEntity<Map<String, ?>> health() {
        boolean joined = !gateway.region().isEmpty();
        return ResponseEntity.status(joined ? 200 : 503)
                .body(Map.of(
                        "client",
                        Map.of("ok", joined, "message", joined ? "ok" : "the node has not joined a cluster yet")));
    }
}
