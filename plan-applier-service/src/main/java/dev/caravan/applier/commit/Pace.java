package dev.caravan.applier.commit;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * How long the next batch may gather. Much of what a commit costs PostgreSQL, Kafka and the replicas is the same
 * whatever it holds, so a busy cluster does more with fewer. A lone writer of small changes never waits.
 */
@Component
record Pace(@Value("${caravan.commit.max-gather:40ms}") Duration longest) {
    private static final int BUSY_COMMANDS = 3;
    private static final int BUSY_ROWS = 256;
    private static final int TIMES_THE_COMMIT = 3;

    Pace {
        // The lease is renewed by commits, and must not run out between two.
        if (longest.isNegative() || longest.compareTo(Duration.ofMillis(500)) > 0) {
            throw new IllegalArgumentException("caravan.commit.max-gather must be from 0 to 500ms");
        }
    }

    /** The wait follows the last commit's own time, so that it shrinks on a machine with power to spare. */
    Duration after(int commands, int rows, Duration took) {
        return commands < BUSY_COMMANDS && rows < BUSY_ROWS
                ? Duration.ZERO
                : Collections.min(List.of(took.multipliedBy(TIMES_THE_COMMIT), longest));
    }
}
