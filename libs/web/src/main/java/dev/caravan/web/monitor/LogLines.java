package dev.caravan.web.monitor;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import dev.caravan.model.Refusal;
import dev.caravan.model.json.Json;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Words the lines of a log as Nomad's tools expect them.
 *
 * @param located a line says where in the code it was logged, which only the thread that logged it can tell
 */
public record LogLines(boolean json, boolean located) {
    public static Level level(String name) {
        return Stream.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARN, Level.ERROR)
                .filter(level -> level.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                        Refusal.invalid("unknown log level \"" + name + "\": use trace, debug, info, warn or error"));
    }

    public String of(ILoggingEvent event) {
        String module = event.getLoggerName().substring(event.getLoggerName().lastIndexOf('.') + 1);
        String caller = located ? callerOf(event) : "";
        if (json) {
            Map<String, Object> line = new TreeMap<>(Map.of(
                    "@timestamp", event.getInstant(),
                    "@level", event.getLevel().toString().toLowerCase(Locale.ROOT),
                    "@module", module,
                    "@message", event.getFormattedMessage()));
            if (located) {
                line.put("@caller", caller);
            }
            return Json.API.writeValueAsString(line) + "\n";
        }
        return "%s [%s] %s%s: %s\n%s"
                .formatted(
                        Instant.ofEpochMilli(event.getTimeStamp()),
                        event.getLevel(),
                        located ? caller + ": " : "",
                        module,
                        event.getFormattedMessage(),
                        event.getThrowableProxy() == null
                                ? ""
                                : ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }

    private static String callerOf(ILoggingEvent event) {
        return Stream.of(event.getCallerData())
                .findFirst()
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("unknown");
    }
}
