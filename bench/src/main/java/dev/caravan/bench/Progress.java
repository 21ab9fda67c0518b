package dev.caravan.bench;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;

/** Shows how far a step has come: as a bar that is redrawn on a terminal, and elsewhere as a line now and then. */
final class Progress {
    private static final String ERASE_LINE = "\r\u001b[K";
    private static final int WIDTH = 24;
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

    private final PrintStream out;
    private final boolean redraws;
    private final InstantSource clock;
    private boolean ended;
    private String step = "";
    private Instant began = Instant.EPOCH;
    private Instant lastLine = Instant.EPOCH;

    Progress(PrintStream out, boolean redraws, InstantSource clock) {
        this.out = out;
        this.redraws = redraws;
        this.clock = clock;
    }

    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 there is again no console without a terminal.
    static Progress onStandardError() {
        boolean terminal = System.console() != null && !"dumb".equals(System.getenv("TERM"));
        return new Progress(System.err, terminal, InstantSource.system());
    }

    /** A step whose length is not known. */
    void show(String name) {
        draw(name, "");
    }

    void show(String name, long done, long total) {
        int filled = Math.clamp(WIDTH * done / Math.max(1, total), 0, WIDTH);
        String bar = redraws ? " [" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "]" : "";
        draw(name, String.format(Locale.ROOT, "%s %,d of %,d", bar, done, total));
    }

    /** The last step, after which the work that a signal is ending shows no more. */
    synchronized void showLast(String name) {
        show(name);
        ended = true;
    }

    /** A line that stays. */
    synchronized void say(String line) {
        clear();
        out.println(line);
    }

    synchronized void clear() {
        if (redraws) {
            out.print(ERASE_LINE);
            out.flush();
        }
    }

    private synchronized void draw(String name, String detail) {
        if (ended) {
            return;
        }
        Instant now = clock.instant();
        boolean begins = !name.equals(step);
        if (begins) {
            step = name;
            began = now;
        }
        String line = name + detail + " (" + Duration.between(began, now).toSeconds() + " s)";
        if (redraws) {
            out.print(ERASE_LINE + line);
            out.flush();
        } else if (begins || !now.isBefore(lastLine.plus(BETWEEN_LINES))) {
            lastLine = now;
            out.println(line);
        }
    }
}
