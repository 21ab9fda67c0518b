package dev.caravan.system.real;

import static dev.caravan.system.real.RealCluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The routes that only Nomad's own tools ask for: those that are refused, and those that no other test reaches. */
@ExtendWith(SecuredCluster.class)
class CompatibilityIT {
    private static final String STATUSES = "/v1/jobs/statuses";

    private final RealCluster cluster;
    private final Api api;

    CompatibilityIT(RealCluster cluster) {
        this.cluster = cluster;
        api = cluster.api();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            GET,    quotas,                                         no quotas
            DELETE, quota/small,                                    no quotas
            PUT,    sentinel/policy/strict,                         no Sentinel
            PUT,    recommendations/apply,                          no sizing recommendations
            GET,    operator/license,                               no licence key
            POST,   operator/utilization,                           no licence key
            GET,    operator/upgrade-check/vault-workload-identity, no migration
            POST,   client/identity/renew,                          no identity token
            PUT,    acl/identity/client-introduction-token,         --token-file
            PUT,    acl/auth-method,                                no auth methods
            GET,    agent/servers,                                  --join
            GET,    agent/monitor/export,                           past logs
            GET,    agent/pprof/heap,                               jcmd
            GET,    agent/host,                                     environment
            """)
    void aRouteThatIsLeftOutSaysWhyAtTheGatewayAndAtAnAgent(String method, String path, String reason) {
        for (Api port : List.of(api, cluster.agent())) {
            HttpResponse<String> answer = port.call(method, "/v1/" + path, "");

            assertThat(answer.statusCode()).isEqualTo(501);
            assertThat(answer.body()).contains(reason);
        }
    }

    @Test
    void statusesOutlineTheJobsThatTheCallerMayRead() {
        api.put("/v1/namespace/outlined", "{}");
        String inNamespace = "\"Namespace\": \"outlined\", \"Type\"";
        api.register(Jobs.batch("mailer", 1, "true").replace("\"Type\"", "\"ParameterizedJob\": {}, " + inNamespace));
        api.register(Jobs.service("shop", 1, Jobs.PID_THEN_SLEEP).replace("\"Type\"", inNamespace));
        String child = api.put("/v1/job/mailer/dispatch?namespace=outlined", "{}")
                .path("DispatchedJobID")
                .asString();
        String list = STATUSES + "?namespace=outlined";
        try {
            JsonNode jobs = eventually()
                    .until(
                            () -> api.get(list),
                            found -> found.at("/0/LatestDeployment/Status")
                                            .asString("")
                                            .equals("successful")
                                    && found.at("/1/ChildStatuses/0")
                                            .asString("")
                                            .equals("dead"));
            assertThat(ids(jobs)).containsExactly("shop", "mailer");
            assertThat(jobs.at("/0/GroupCountSum").asInt()).isOne();
            assertThat(jobs.at("/0/ChildStatuses").isNull()).isTrue();
            assertThat(jobs.at("/0/LatestDeployment/IsActive").isBoolean()).isTrue();
            assertThat(jobs.at("/0/Allocs/0/DeploymentStatus/Healthy").asBoolean())
                    .isTrue();
            assertThat(ids(api.get(list + "&include_children=true")))
                    .containsExactlyInAnyOrder("shop", "mailer", child);

            String token = api.call("GET", list + "&per_page=1", "")
                    .headers()
                    .firstValue("X-Nomad-NextToken")
                    .orElseThrow();
            assertThat(ids(api.get(list + "&next_token=" + token))).containsExactly("mailer");

            String wanted = "{\"jobs\": [{\"id\": \"shop\", \"namespace\": \"outlined\"}, {\"id\": \"absent\"}]}";
            Api outsider = api.holderOf("namespace \"default\" { policy = \"read\" }");
            assertThat(api.call("POST", STATUSES, wanted).body())
                    .contains("\"shop\"")
                    .doesNotContain("mailer");
            assertThat(outsider.call("POST", STATUSES, wanted).body().strip()).isEqualTo("[]");
            assertThat(api.call("POST", STATUSES, "{}").statusCode()).isEqualTo(400);
            assertThat(api.call("POST", STATUSES, "{\"jobs\": [null]}").statusCode())
                    .isEqualTo(400);

            String pause = "/v1/client/allocation/%s/pause"
                    .formatted(jobs.at("/0/Allocs/0/ID").asString());
            assertThat(api.call("PUT", pause, "{}").statusCode()).isEqualTo(501);
        } finally {
            List.of("shop", "mailer", child)
                    .forEach(job -> api.delete("/v1/job/" + job + "?namespace=outlined&purge=true"));
            eventually()
                    .until(() ->
                            api.call("DELETE", "/v1/namespace/outlined", "").statusCode() == 200);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "leader", "job-service-dev", "gateway-dev.global"})
    void aServicesLogIsStreamedUntilItsReadersTokenIsDeleted(String server) throws Exception {
        Api reader = api.holderOf("agent { policy = \"read\" }");
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(api.address() + "/v1/agent/monitor?server_id=" + server))
                .header("X-Nomad-Token", reader.token())
                .build();
        try (HttpClient http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build();
                InputStream frames = http.send(request, HttpResponse.BodyHandlers.ofInputStream())
                        .body()) {
            assertThat(frames.read()).isEqualTo('{');

            api.delete("/v1/acl/token/"
                    + reader.get("/v1/acl/token/self").path("AccessorID").asString());
            assertThat(assertTimeoutPreemptively(Duration.ofMinutes(1), () -> new String(frames.readAllBytes(), UTF_8)))
                    .endsWith("}");
        }
    }

    @Test
    void aMonitorOfAnUnknownMemberIsRefused() {
        assertThat(api.call("GET", "/v1/agent/monitor?server_id=nobody", "").body())
                .contains("no live member");
    }

    @Test
    void theStockCommandLineFindsBothPortsHealthyAndPrintsEachReason() throws Exception {
        String node = api.get("/v1/nodes").path(0).path("ID").asString();

        assertThat(nomad(api, "check").exitCode()).isZero();
        eventually().until(() -> nomad(cluster.agent(), "check"), outcome -> outcome.exitCode() == 0);
        for (String command :
                List.of("quota list", "license get", "node config -servers", "node identity renew " + node)) {
            RealCluster.Outcome outcome = nomad(api, command);

            assertThat(outcome.exitCode()).as(command).isOne();
            assertThat(outcome.output()).as(command).contains("501", "Caravan");
        }
    }

    private static List<String> ids(JsonNode jobs) {
        return jobs.valueStream().map(job -> job.path("ID").asString()).toList();
    }

    private RealCluster.Outcome nomad(Api port, String arguments) throws IOException, InterruptedException {
        Path output = Files.createTempFile(cluster.directory(), "nomad", ".out");
        var command = new ProcessBuilder(StockCli.program().toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        command.command().addAll(List.of(arguments.split(" ", -1)));
        command.environment().clear();
        command.environment().putAll(Map.of("NOMAD_ADDR", port.address(), "NOMAD_TOKEN", port.token()));
        Process process = command.start();
        if (!process.waitFor(Duration.ofMinutes(1))) {
            process.destroyForcibly();
        }
        return new RealCluster.Outcome(process.waitFor(), Files.readString(output));
    }
}
