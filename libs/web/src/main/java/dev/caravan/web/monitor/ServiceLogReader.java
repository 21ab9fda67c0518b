package dev.caravan.web.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Refusal;
import dev.caravan.model.json.Json;
import dev.caravan.web.Permit;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Reads a service's log. Only a failed write shows that it has left, so even a plain stream is never quiet for long. */
final class ServiceLogReader implements LogReader {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final Duration PLAIN_HEARTBEAT = Duration.ofSeconds(30);

    private final OutputStream out;
    private final boolean plain;
    private final Permit permit;
    private Instant lastWrite;
    private Instant lastCheck;

    ServiceLogReader(HttpServletResponse response, boolean plain, Permit permit) throws IOException {
        this.plain = plain;
        this.permit = permit;
        response.setContentType(plain ? "text/plain;charset=UTF-8" : "application/json");
        response.setHeader("X-Content-Type-Options", "nosniff");
        out = response.getOutputStream();
        out.flush();
        lastWrite = Instant.now();
        lastCheck = lastWrite;
    }

    @Override
    public void send(byte[] lines) throws IOException {
        write(plain ? lines : Json.API.writeValueAsBytes(Map.of("Data", lines)));
    }

    @Override
    public boolean keepAlive() throws IOException {
        Instant now = Instant.now();
        if (now.isAfter(lastWrite.plus(plain ? PLAIN_HEARTBEAT : HEARTBEAT))) {
            write((plain ? "\n" : "{}").getBytes(UTF_8));
        }
        if (now.isBefore(lastCheck.plus(HEARTBEAT))) {
            return true;
        }
        lastCheck = now;
        try {
            permit.renew();
            return true;
        } catch (Refusal refusal) {
            // An outage is when a log is wanted most.
            return refusal.kind() != Refusal.Kind.FORBIDDEN;
        }
    }

    private void write(byte[] bytes) throws IOException {
        out.write(bytes);
        out.flush();
        lastWrite = Instant.now();
    }
}
