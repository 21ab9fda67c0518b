package dev.caravan.web.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import dev.caravan.model.Refusal;
import dev.caravan.web.Capability;
import dev.caravan.web.Permit;
import dev.caravan.web.Query;
import dev.caravan.web.Requires;
import dev.caravan.web.Takes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Streams this process's log. */
@RestController
public final class MonitorController {
    private static final Duration NAP = Duration.ofMillis(200);

    private final LogReader.Opener readers;

    public MonitorController(ObjectProvider<LogReader.Opener> readers) {
        this.readers = readers.getIfAvailable(
                () -> (_, response, plain, permit) -> new ServiceLogReader(response, plain, permit));
    }

    @Requires(Capability.AGENT_READ)
    @Takes(
            texts = {"node_id", "server_id", "log_level"},
            flags = {"log_json", "log_include_location", "plain"})
    @GetMapping("/v1/agent/monitor")
    void monitor(Query query, HttpServletRequest request, HttpServletResponse response, Permit permit)
            throws IOException, InterruptedException {
        if (!query.text("node_id").isEmpty() && !query.text("server_id").isEmpty()) {
            throw Refusal.invalid("give either node_id or server_id, not both");
        }
        Level level = LogLines.level(query.text("log_level").isEmpty() ? "info" : query.text("log_level"));
        try (LogTap tap =
                LogTap.open(level, new LogLines(query.flag("log_json"), query.flag("log_include_location")))) {
            LogReader reader = readers.open(request, response, query.flag("plain"), permit);
            while (reader.keepAlive()) {
                Optional<String> line = tap.next(NAP);
                if (line.isPresent()) {
                    reader.send(line.get().getBytes(UTF_8));
                }
            }
        }
    }
}
