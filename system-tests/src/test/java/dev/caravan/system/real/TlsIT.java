package dev.caravan.system.real;

import static dev.caravan.system.real.RealCluster.eventually;
import static dev.caravan.transport.PeerName.Role.CLI;
import static dev.caravan.transport.PeerName.Role.CLIENT;
import static dev.caravan.transport.PeerName.Role.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.json.Json;
import dev.caravan.protocol.node.Join;
import dev.caravan.transport.PeerName;
import dev.caravan.transport.TestAuthority;
import dev.caravan.transport.TlsFiles;
import dev.caravan.transport.Transport;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import tools.jackson.databind.JsonNode;

/** One cluster with mutual TLS and ACLs, as production has. */
class TlsIT {
    private static final String REGION = "west";
    private static final PeerName A_SERVER = PeerName.server(REGION);
    private static final PeerName A_NODE = PeerName.client(REGION);

    @TempDir
    static Path directory;

    private static TestAuthority authority;
    private static RealCluster cluster;
    private static Transport operator;
    private static String gateway;
    private static String token = "";

    @BeforeAll
    static void start() throws Exception {
        authority = new TestAuthority(directory);
        authority.issue(REGION, SERVER);
        authority.issue(REGION, CLIENT);
        operator = authority.transport(REGION, CLI);
        cluster = RealCluster.start(
                "--tls-dir", directory.toString(), "--region", REGION, "--acl", "--heartbeat-ttl", "60s");
        gateway = "127.0.0.1:" + cluster.port();
        token = json("PUT", "/v1/acl/bootstrap").path("SecretID").asString();
    }

    @AfterAll
    static void stop() throws IOException {
        operator.close();
        cluster.close();
    }

    @Test
    void theStockCommandLineRunsAJobReadsItsLogsAndExecs() throws Exception {
        runsReadsAndExecs(StockCli.program(), "stock");
    }

    @Test
    void soDoesCaravansOwn() throws Exception {
        runsReadsAndExecs(Path.of(System.getProperty("caravan.root"), "caravan"), "own");
    }

    @Test
    void noPortTakesACallerWithNoCertificateOrOneOfAnotherAuthority() throws Exception {
        TlsFiles foreign = new TestAuthority(directory.resolve("foreign")).issue(REGION, SERVER);
        PemSslStore trusted = PemSslStore.of(
                PemContent.load(directory.resolve("nomad-agent-ca.pem")).getCertificates(), null);
        PemSslStore stranger = PemSslStore.of(
                PemContent.load(foreign.certificate()).getCertificates(),
                PemContent.load(foreign.key()).getPrivateKey());
        for (PemSslStore identity : Arrays.asList(null, stranger)) {
            try (HttpClient http = HttpClient.newBuilder()
                    .sslContext(SslBundle.of(new PemSslStoreBundle(identity, trusted))
                            .createSslContext())
                    .build()) {
                for (String address : List.of(gateway, service(), agent())) {
                    assertThatThrownBy(() -> call(http, "GET", address, "/v1/agent/health"))
                            .as(address)
                            .isInstanceOf(IOException.class);
                }
            }
        }
    }

    @Test
    void eachPortChecksTheRoleAndRegionOfItsCaller() throws Exception {
        try (Transport east = authority.transport("east", CLI)) {
            assertThat(call(east.http(A_SERVER), "GET", gateway, "/v1/jobs").body())
                    .contains("not for cli.east.nomad");
            assertThat(call(east.http(A_NODE), "GET", agent(), "/v1/jobs").body())
                    .contains("not for cli.east.nomad");
        }
        HttpClient http = operator.http(A_SERVER);
        assertThat(call(http, "GET", service(), "/v1/jobs").body()).contains("certificate for server.west.nomad");
        assertThat(call(http, "PUT", gateway, Join.PATH).body()).contains("certificate for client.west.nomad");
        assertThat(call(operator.http(A_NODE), "PUT", agent(), Join.PATH).body())
                .contains("does not pass internal");
        assertThat(call(operator.http(A_NODE), "GET", agent(), "/v1/jobs").statusCode())
                .isEqualTo(200);
    }

    @Test
    void theControlPlanesOwnCallsGoOverTls() {
        eventually()
                .until(() -> json("PUT", "/v1/agent/join?address=" + gateway)
                                .path("num_joined")
                                .asInt()
                        == 1);
        eventually()
                .untilAsserted(
                        () -> assertThat(call(operator.http(A_SERVER), "GET", gateway, "/v1/metrics?format=prometheus")
                                        .body())
                                .containsPattern("caravan_process_up\\{.*} 1"));
    }

    @Test
    void everyPortTakesUpNewFiles() throws Exception {
        Certificate server = PemContent.load(authority.issue(REGION, SERVER).certificate())
                .getCertificates()
                .getFirst();
        Certificate node = PemContent.load(authority.issue(REGION, CLIENT).certificate())
                .getCertificates()
                .getFirst();

        eventually().until(() -> presented(A_SERVER, gateway), server::equals);
        eventually().until(() -> presented(A_SERVER, service()), server::equals);
        eventually().until(() -> presented(A_NODE, agent()), node::equals);
        assertThat(json("GET", "/v1/client/stats?node_id=" + node().path("ID").asString())
                        .has("Memory"))
                .isTrue();
    }

    private static void runsReadsAndExecs(Path program, String job) throws Exception {
        Path file = Files.writeString(directory.resolve(job + ".nomad.hcl"), """
                job "%s" {
                  group "app" {
                    task "main" {
                      driver = "raw_exec"
                      config {
                        command = "/bin/sh"
                        args    = ["-c", "echo over tls; exec sleep 600"]
                      }
                    }
                  }
                }
                """.formatted(job));

        assertThat(run(program, "job", "run", "-detach", file.toString())).contains("Evaluation ID");
        String allocation = eventually()
                .until(
                        () -> json("GET", "/v1/job/" + job + "/allocations").path(0),
                        found -> found.path("ClientStatus").asString("").equals("running"))
                .path("ID")
                .asString();
        eventually().until(() -> run(program, "alloc", "logs", allocation), logs -> logs.endsWith("over tls\n"));
        assertThat(run(program, "alloc", "exec", "-i=false", "-t=false", allocation, "/bin/echo", "inside"))
                .endsWith("inside\n");
    }

    private static String run(Path program, String... arguments) throws IOException, InterruptedException {
        TlsFiles files = TlsFiles.in(directory, REGION, CLI);
        Path output = Files.createTempFile(directory, "command", ".out");
        var command =
                new ProcessBuilder(program.toString()).redirectErrorStream(true).redirectOutput(output.toFile());
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeIf(name -> name.matches("(?i)NOMAD_.*|.*_proxy"));
        command.environment()
                .putAll(Map.of(
                        "NOMAD_ADDR",
                        "https://" + gateway,
                        "NOMAD_TOKEN",
                        token,
                        "NOMAD_CACERT",
                        files.authorities().toString(),
                        "NOMAD_CLIENT_CERT",
                        files.certificate().toString(),
                        "NOMAD_CLIENT_KEY",
                        files.key().toString(),
                        "NOMAD_CLI_SHOW_HINTS",
                        "0",
                        "CARAVAN_NO_BUILD",
                        "1"));
        Process process = command.start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(Duration.ofMinutes(2))).isTrue();
            return Files.readString(output);
        } finally {
            process.destroy();
        }
    }

    /** A new client each time, since one that resumes a session is shown no certificate. */
    private static Certificate presented(PeerName peer, String address) throws Exception {
        try (Transport fresh = Transport.secured(TlsFiles.in(directory, REGION, CLI), new PeerName(CLI, REGION))) {
            return call(fresh.http(peer), "GET", address, "/v1/agent/health")
                    .sslSession()
                    .orElseThrow()
                    .getPeerCertificates()[0];
        }
    }

    private static String service() throws Exception {
        return json("GET", "/v1/status/leader").asString();
    }

    private static String agent() throws Exception {
        return node().path("HTTPAddr").asString();
    }

    private static JsonNode node() throws Exception {
        return json(
                "GET", "/v1/node/" + json("GET", "/v1/nodes").path(0).path("ID").asString());
    }

    private static JsonNode json(String method, String path) throws Exception {
        HttpResponse<String> answer = call(operator.http(A_SERVER), method, gateway, path);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return Json.API.readTree(answer.body());
    }

    private static HttpResponse<String> call(HttpClient http, String method, String address, String path)
            throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create("https://" + address + path))
                        .timeout(Duration.ofMinutes(2))
                        .header("X-Nomad-Token", token)
                        .method(method, BodyPublishers.noBody())
                        .build(),
                BodyHandlers.ofString());
    }
}
