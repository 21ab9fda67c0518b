package dev.caravan.web;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Optional;

/** Durations as Go writes them, such as {@code 1500ms} or {@code 1m2.5s}. */
public final class GoDuration {
    private static final BigInteger LONGEST = BigInteger.valueOf(Long.MAX_VALUE);

    private GoDuration() {}

    /** Reads one as a job file would, but takes no sign, and cuts one that is too long to hold down to size. */
    public static Optional<Duration> parse(String text) {
        return dev.caravan.hcl.value.GoDuration.nanoseconds(text)
                .map(nanos -> Duration.ofNanos(nanos.min(LONGEST).longValue()));
    }

    /** A duration that is not negative, in hours, minutes and seconds. */
    public static String format(Duration duration) {
        String seconds = BigDecimal.valueOf(duration.toSecondsPart())
                .add(BigDecimal.valueOf(duration.toNanosPart(), 9))
                .stripTrailingZeros()
                .toPlainString();
        return (duration.toHours() > 0 ? duration.toHours() + "h" : "")
                + (duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "")
                + seconds
                + "s";
    }
}
