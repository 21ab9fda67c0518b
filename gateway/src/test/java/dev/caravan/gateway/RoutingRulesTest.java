package dev.caravan.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.gateway.Destination.Agent;
import dev.caravan.gateway.Destination.AgentOfAllocation;
import dev.caravan.gateway.Destination.Leader;
import dev.caravan.gateway.Destination.Service;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingRulesTest {
    @ParameterizedTest
    @CsvSource({
        "/v1/jobs, JOBS",
        "/v1/, JOBS",
        "/v1/job/plan, JOBS",
        "/v1/job/web%2Fplan, JOBS",
        "/v1/job/web/deployment, JOBS",
        "/v1/job/web/evaluations, JOBS",
        "/v1/node/pools, JOBS",
        "/v1/node/pool/default/nodes, JOBS",
        "/v1/job/web/plan, SCHEDULER",
        "/v1/job/report/periodic-1/explain, SCHEDULER",
        "/v1/operator/scheduler/configuration, SCHEDULER",
        "/v1/operator/keyring/keys, JOBS",
        "/v1/agent/keyring/list, JOBS",
        "/.well-known/jwks.json, JOBS",
        "/v1/system/gc, SCHEDULER",
        "/v1/agent/schedulers/config, SCHEDULER",
        "/v1/evaluations/count, BROKER",
        "/v1/evaluation/1/allocations, BROKER",
        "/v1/deployments, WATCHER",
        "/v1/deployment/promote/1, WATCHER",
        "/v1/regions, APPLIER",
        "/v1/status/peers, APPLIER",
        "/v1/agent/members, APPLIER",
        "/v1/agent/force-leave, APPLIER",
        "/v1/agent/join, APPLIER",
        "/v1/operator/regions/west, APPLIER",
        "/v1/internal/csi/mount, WATCHER",
        "/v1/internal/vault/token, WATCHER",
        "/v1/internal/regions, APPLIER"
    })
    void sendsAPathToItsService(String path, Service service) {
        assertThat(RoutingRules.destination(path, _ -> null)).isEqualTo(service);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/v1/nodes",
                "/v1/node/1/drain",
                "/v1/status/leader",
                "/v1/operator/backends",
                "/v1/agent/self",
                "/v1/agent/monitor",
                "/v1/internal/nodes/join"
            })
    void sendsNodesAndOperatorsToTheLeader(String path) {
        assertThat(RoutingRules.destination(path, _ -> null)).isEqualTo(new Leader());
    }

    @Test
    void findsAnAgentByAllocationOrByNode() {
        assertThat(RoutingRules.destination("/v1/job/web/action", Map.of("allocID", "a1")::get))
                .isEqualTo(new AgentOfAllocation("a1"));
        assertThat(RoutingRules.destination("/v1/client/fs/logs/a1", _ -> "n1")).isEqualTo(new AgentOfAllocation("a1"));
        assertThat(RoutingRules.destination("/v1/client/allocation/a1/exec", _ -> null))
                .isEqualTo(new AgentOfAllocation("a1"));
        assertThat(RoutingRules.destination("/v1/client/stats", _ -> "n1")).isEqualTo(new Agent("n1"));
        assertThat(RoutingRules.destination("/v1/agent/monitor", _ -> "n1")).isEqualTo(new Agent("n1"));
    }

    @Test
    void aMonitorGoesToTheMemberThatItNames() {
        assertThat(RoutingRules.destination("/v1/agent/monitor", Map.of("server_id", "job-service-1")::get))
                .isEqualTo(new Destination.ProcessOf("job-service-1"));
        assertThat(RoutingRules.destination("/v1/agent/monitor", Map.of("server_id", "leader")::get))
                .isEqualTo(new Destination.Leader());
    }

    @Test
    void findsTheNodeOfAMetaChangeInItsBody() {
        assertThat(NodeInBody.destination("{\"NodeID\": \"n1\", \"Meta\": {}}".getBytes(UTF_8)))
                .isEqualTo(new Agent("n1"));
        assertThatThrownBy(() -> NodeInBody.destination("{}".getBytes(UTF_8))).hasMessageContaining("node_id");
        assertThatThrownBy(() -> NodeInBody.destination(new byte[0])).hasMessageContaining("JSON");
    }

    @Test
    void refusesAClientRouteThatNamesNoOne() {
        assertThatThrownBy(() -> RoutingRules.destination("/v1/client/stats", _ -> ""))
                .hasMessageContaining("node_id");
        assertThatThrownBy(() -> RoutingRules.destination("/v1/client/fs/ls/", _ -> null))
                .hasMessageContaining("allocation ID");
    }
}
