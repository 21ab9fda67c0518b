package dev.caravan.web.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.caravan.model.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class LogTapTest {
    private static final String MARK = "tapped";

    private final Logger own = silenced("dev.caravan.sample.Kitchen");
    private final Logger library = silenced("org.sample.Library");

    @Test
    void showsCaravansLinesBelowTheLogsOwnLevelButNoLibrarys() throws InterruptedException {
        try (LogTap tap = LogTap.open(Level.DEBUG, new LogLines(false, false))) {
            own.trace("tapped too finely");
            library.debug("tapped password");
            own.debug("tapped {} times", 2);

            assertThat(read(tap)).singleElement().asString().endsWith("[DEBUG] Kitchen: tapped 2 times\n");
            assertThat(own.isDebugEnabled()).isFalse();
        }
    }

    @Test
    void saysWhereALineWasLogged() throws InterruptedException {
        try (LogTap tap = LogTap.open(Level.INFO, new LogLines(true, true))) {
            own.info(MARK);

            JsonNode line = Json.API.readTree(read(tap).getFirst());
            assertThat(line.path("@level").asString()).isEqualTo("info");
            assertThat(line.path("@caller").asString()).matches("LogTapTest.java:\\d+");
        }
    }

    @Test
    void dropsWhatIsNotReadInTimeAndSaysSo() throws InterruptedException {
        try (LogTap tap = LogTap.open(Level.INFO, new LogLines(false, false))) {
            for (int i = 0; i < 2 * LogTap.MOST_UNREAD; i++) {
                own.info(MARK);
            }

            assertThat(tap.next(Duration.ZERO).orElseThrow()).contains("the monitor dropped");
            assertThat(read(tap)).hasSizeLessThan(LogTap.MOST_UNREAD);
        }
    }

    @Test
    void takesNothingOnceClosed() throws InterruptedException {
        LogTap tap = LogTap.open(Level.INFO, new LogLines(false, false));
        tap.close();
        own.info(MARK);

        assertThat(read(tap)).isEmpty();
    }

    private static Logger silenced(String name) {
        Logger logger = (Logger) LoggerFactory.getLogger(name);
        logger.setLevel(Level.OFF);
        return logger;
    }

    /** Leaves out what other tests' threads log meanwhile. */
    private static List<String> read(LogTap tap) throws InterruptedException {
        List<String> lines = new ArrayList<>();
        for (Optional<String> line = tap.next(Duration.ZERO); line.isPresent(); line = tap.next(Duration.ZERO)) {
            line.filter(text -> text.contains(MARK)).ifPresent(lines::add);
        }
        return lines;
    }
}
