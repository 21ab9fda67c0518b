package dev.caravan.hcl.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as HCL's users write them: {@code 90s}, {@code 1h30m}, {@code 1.5ms}. */
public final class GoDuration {
    private static final int LONGEST = 100;
    private static final Pattern PART = Pattern.compile("\\G([0-9]+\\.?[0-9]*|\\.[0-9]+)(ns|us|µs|μs|ms|s|m|h)");

    private GoDuration() {}

    public static Duration parse(String text) {
        String unsigned = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        long nanoseconds = nanoseconds(unsigned)
                .filter(total -> total.bitLength() < Long.SIZE)
                .orElseThrow(() -> new ValueException(
                        "a duration is needed, but this text is not one",
                        "Write one such as \"30s\" or \"1h30m\". The units are ns, us, ms, s, m and h."))
                .longValue();
        return Duration.ofNanos(text.startsWith("-") ? -nanoseconds : nanoseconds);
    }

    /** The length of a duration that is written without a sign, however great, unless the text is not one. */
    public static Optional<BigInteger> nanoseconds(String unsigned) {
        if (unsigned.equals("0")) {
            return Optional.of(BigInteger.ZERO);
        }
        BigDecimal total = BigDecimal.ZERO;
        int read = 0;
        Matcher part = PART.matcher(unsigned);
        while (unsigned.length() <= LONGEST && part.find()) {
            total = total.add(new BigDecimal(part.group(1)).multiply(nanosecondsIn(part.group(2))));
            read = part.end();
        }
        return read > 0 && read == unsigned.length() ? Optional.of(total.toBigInteger()) : Optional.empty();
    }

    private static BigDecimal nanosecondsIn(String unit) {
        return BigDecimal.valueOf(
                switch (unit) {
                    case "h" -> 3_600_000_000_000L;
                    case "m" -> 60_000_000_000L;
                    case "s" -> 1_000_000_000L;
                    case "ms" -> 1_000_000L;
                    case "ns" -> 1L;
                    default -> 1_000L;
                });
    }
}
