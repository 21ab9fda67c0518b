package dev.caravan.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void redrawsABarOnATerminal() {
        progress(true).show("Running", 1000, 4000);

        assertThat(shown.toString(UTF_8))
                .isEqualTo("\r\u001b[KRunning [######------------------] 1,000 of 4,000 (0 s)");
    }

    @Test
    void elsewhereWritesALineForEachStepAndEveryTenSeconds() {
        Progress progress = progress(false);
        for (int second = 0; second < 12; second++) {
            progress.show("Running", second, 12);
            now = now.plusSeconds(1);
        }
        progress.show("Stopping");

        assertThat(shown.toString(UTF_8).lines())
                .containsExactly("Running 0 of 12 (0 s)", "Running 10 of 12 (10 s)", "Stopping (0 s)");
    }

    private Progress progress(boolean terminal) {
        return new Progress(new PrintStream(shown, true, UTF_8), terminal, () -> now);
    }
}
