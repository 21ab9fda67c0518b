package dev.caravan.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.Executors;
import tools.jackson.databind.json.JsonMapper;

/** The cluster's HTTP API, with a connection for each request that is open. */
final class Api implements AutoCloseable {
    /** Longer than any blocking query that a workload makes. */
    private static final Duration PATIENCE = Duration.ofMinutes(6);

    private final URI address;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Executors.newVirtualThreadPerTaskExecutor())
            .build();

    Api(URI address) {
        this.address = address;
    }

    URI address() {
        return address;
    }

    /** A read that must succeed. */
    HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return successful(http.send(request(path).build(), BodyHandlers.ofString()));
    }

    /** The lines of a stream, once it has been opened. */
    BufferedReader follow(String path) throws IOException, InterruptedException {
        InputStream body = successful(http.send(request(path).build(), BodyHandlers.ofInputStream()))
                .body();
        return new BufferedReader(new InputStreamReader(body, UTF_8));
    }

    /** Sends a job, and gives the answer whatever it is. */
    HttpResponse<String> offer(String job) throws IOException, InterruptedException {
        return http.send(
                request("/v1/jobs")
                        .PUT(HttpRequest.BodyPublishers.ofString(job))
                        .build(),
                BodyHandlers.ofString());
    }

    /** Registers a job, and gives the index of its commit. */
    long register(String job) throws IOException, InterruptedException {
        return JsonMapper.shared()
                .readTree(successful(offer(job)).body())
                .path("JobModifyIndex")
                .asLong();
    }

    /** The leader's metrics, which it lacks between terms and when it is too slow to answer. */
    Metrics metrics() throws IOException, InterruptedException {
        Stopwatch watch = new Stopwatch();
        while (!watch.hasRun(PATIENCE)) {
            Metrics metrics = Metrics.parse(get("/v1/metrics?format=prometheus").body());
            if (metrics.isLed()) {
                return metrics;
            }
            Thread.sleep(Duration.ofSeconds(2));
        }
        throw new Abandoned("no leader gave its metrics for %d minutes".formatted(PATIENCE.toMinutes()));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(address.resolve(path))
                .timeout(PATIENCE)
                .header("Content-Type", "application/json");
    }

    private static <T> HttpResponse<T> successful(HttpResponse<T> response) {
        if (response.statusCode() != 200) {
            throw new Abandoned("%s %s got %d: %s"
                    .formatted(
                            response.request().method(),
                            response.uri().getPath(),
                            response.statusCode(),
                            response.body() instanceof String text ? text : "refused"));
        }
        return response;
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
