package dev.caravan.dev;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a cluster in training is asked to do: the commonest work of its users. The caller limits the time. */
final class Exercise {
    /** Only one small job goes there, to be run. The others go to simulated nodes. */
    static final String REAL_DATACENTER = "real";

    private static final String SIMULATED_DATACENTER = "dc1";
    private static final int CLIENTS = 8;
    private static final int JOBS_A_CLIENT = 25;
    private static final Duration POLL = Duration.ofMillis(100);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final URI address;
    private String token = "";

    Exercise(String address) {
        this.address = URI.create(address);
    }

    /** Waits for the cluster, and takes its first token. */
    String bootstrap() throws IOException, InterruptedException {
        while (!Ports.isListening(address.getPort())) {
            Patience.pause(POLL);
        }
        await("/v1/status/leader", leader -> !leader.asString().isEmpty());
        token = call("PUT", "/v1/acl/bootstrap", "").path("SecretID").asString();
        return token;
    }

    void awaitNodes(int count) throws IOException, InterruptedException {
        await("/v1/nodes", nodes -> count(nodes, "Status", "ready") == count);
    }

    void placeAndRead() throws IOException, InterruptedException {
        register(REAL_DATACENTER, "real", "batch", 1);
        register(SIMULATED_DATACENTER, "web", "service", 3);
        register(SIMULATED_DATACENTER, "large", "batch", 1000);
        Background.all(IntStream.range(0, CLIENTS)
                        .mapToObj(client -> Background.call("client", () -> registerSmallJobs(client)))
                        .toList())
                .join();
        await("/v1/evaluations?status=pending", JsonNode::isEmpty);
        for (String path : List.of("jobs", "deployments", "job/web", "job/web/allocations", "job/web/evaluations")) {
            call("GET", "/v1/" + path, "");
        }
        call("DELETE", "/v1/job/web", "");
        await("/v1/job/real/allocations", allocations -> count(allocations, "ClientStatus", "complete") > 0);
    }

    private int registerSmallJobs(int client) throws IOException, InterruptedException {
        for (int job = 0; job < JOBS_A_CLIENT; job++) {
            register(SIMULATED_DATACENTER, "small-%d-%d".formatted(client, job), "batch", 1);
        }
        return JOBS_A_CLIENT;
    }

    private void register(String datacenter, String id, String type, int count)
            throws IOException, InterruptedException {
        String job = """
                {"Job": {"ID": "%s", "Type": "%s", "Datacenters": ["%s"], "TaskGroups": [{"Name": "app", "Count": %d,
                  "Tasks": [{"Name": "main", "Driver": "raw_exec", "Config": {"command": "/bin/sh"},
                             "Resources": {"CPU": 20, "MemoryMB": 16}}]}]}}""".formatted(id, type, datacenter, count);
        call("PUT", "/v1/jobs", job);
    }

    private static long count(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(item -> item.path(field).asString().equals(value))
                .count();
    }

    private void await(String path, Predicate<JsonNode> done) throws IOException, InterruptedException {
        while (true) {
            HttpResponse<String> answer = send("GET", path, "");
            if (answer.statusCode() == 200 && done.test(JsonMapper.shared().readTree(answer.body()))) {
                return;
            }
            Patience.pause(POLL);
        }
    }

    private JsonNode call(String method, String path, String body) throws IOException, InterruptedException {
        HttpResponse<String> answer = send(method, path, body);
        if (answer.statusCode() != 200) {
            throw new IOException("%s %s gave %d: %s".formatted(method, path, answer.statusCode(), answer.body()));
        }
        return JsonMapper.shared().readTree(answer.body());
    }

    private HttpResponse<String> send(String method, String path, String body)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path))
                .method(method, BodyPublishers.ofString(body))
                .header("Content-Type", "application/json")
                .header("X-Nomad-Token", token)
                .build();
        return http.send(request, BodyHandlers.ofString());
    }
}
