package dev.caravan.jobspec;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.caravan.model.job.Job;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * When a periodic job launches. The schedule follows the wall clock of its zone: a time that a change to summer time
 * skips does not launch, and one that the change back repeats launches twice.
 */
public final class Schedule {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withSeconds()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withMinutes()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withHours()
            .withValidRange(0, 23)
            .withStrictRange()
            .and()
            .withDayOfMonth()
            .withValidRange(1, 31)
            .supportsL()
            .supportsW()
            .supportsLW()
            .and()
            .withMonth()
            .withValidRange(1, 12)
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .withIntMapping(7, 0)
            .supportsL()
            .supportsHash()
            .and()
            .withYear()
            .withValidRange(1970, 2099)
            .withStrictRange()
            .and()
            .instance());
    private static final Map<String, String> SHORTHANDS = Map.of(
            "@YEARLY", "0 0 1 1 *",
            "@ANNUALLY", "0 0 1 1 *",
            "@MONTHLY", "0 0 1 * *",
            "@WEEKLY", "0 0 * * 0",
            "@DAILY", "0 0 * * *",
            "@HOURLY", "0 * * * *");
    private static final Pattern LONG_NAME_ENDING = Pattern.compile(
            "(?<=[A-Z]{3})(DAY|SDAY|NESDAY|RSDAY|URDAY|UARY|RUARY|CH|IL|E|Y|UST|TEMBER|OBER|EMBER)(?![A-Z])");

    private static final Pattern NEAREST_WEEKDAY = Pattern.compile("0?([1-9]|[12]\\d|3[01])W");
    private static final Duration WIDEST_SHIFT = Duration.ofDays(2);
    private static final int DAY_OF_MONTH = 3;
    private static final int DAY_OF_WEEK = 5;

    private interface Times {
        Optional<ZonedDateTime> next(ZonedDateTime after);
    }

    private final List<Times> expressions;
    private final ZoneId zone;

    private Schedule(List<Times> expressions, ZoneId zone) {
        this.expressions = expressions;
        this.zone = zone;
    }

    /** The schedule of a job that passed validation. */
    public static Schedule of(Job.Periodic periodic) {
        return new Schedule(
                specs(periodic).stream().flatMap(spec -> parse(spec).stream()).toList(), zone(periodic));
    }

    static void check(Job.Periodic periodic, Findings findings) {
        try {
            zone(periodic);
        } catch (DateTimeException _) {
            findings.problem(
                    "invalid time zone " + Findings.shown(periodic.timeZone()) + ": name one as in \"Europe/Paris\"");
        }
        List<String> specs = specs(periodic);
        if (specs.size() > Limits.CRON_EXPRESSIONS) {
            findings.problem("there are more cron expressions than the limit of " + Limits.CRON_EXPRESSIONS);
            return;
        }
        for (String spec : specs) {
            try {
                parse(spec);
            } catch (IllegalArgumentException invalid) {
                findings.problem("invalid cron spec " + Findings.shown(spec) + ": " + invalid.getMessage());
            }
        }
    }

    /** The first launch after a time, if there is one. */
    public Optional<Instant> next(Instant after) {
        Instant from = after.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        // One stretch of constant offset at a time, in which local time neither skips nor repeats.
        while (true) {
            ZonedDateTime before = from.minusSeconds(1).atZone(zone.getRules().getOffset(from));
            Optional<Instant> first = expressions.stream()
                    .flatMap(expression -> expression.next(before).stream())
                    .map(ZonedDateTime::toInstant)
                    .min(Comparator.naturalOrder());
            ZoneOffsetTransition change = zone.getRules().nextTransition(from);
            if (first.isEmpty() || change == null || first.get().isBefore(change.getInstant())) {
                return first;
            }
            // No local time matches before the one found, so only a change close to either end can matter.
            Instant nearly = first.get().minus(WIDEST_SHIFT);
            boolean clear = from.plus(WIDEST_SHIFT).isBefore(change.getInstant());
            from = clear && nearly.isAfter(change.getInstant()) ? nearly : change.getInstant();
        }
    }

    private static List<String> specs(Job.Periodic periodic) {
        return periodic.spec().isEmpty() ? periodic.specs() : List.of(periodic.spec());
    }

    private static ZoneId zone(Job.Periodic periodic) {
        return ZoneId.of(periodic.timeZone(), ZoneId.SHORT_IDS);
    }

    private static List<Times> parse(String spec) {
        if (spec.length() > Limits.PATTERN_LENGTH) {
            throw new IllegalArgumentException(
                    "it is longer than the limit of " + Limits.PATTERN_LENGTH + " characters");
        }
        String upper = spec.strip().toUpperCase(Locale.ROOT);
        String plain = LONG_NAME_ENDING
                .matcher(SHORTHANDS.getOrDefault(upper, upper))
                .replaceAll("")
                .replace('?', '*');
        String sevenFields = switch (plain.split("\\s+").length) {
            case 5 -> "0 " + plain + " *";
            case 6 -> "0 " + plain;
            case 7 -> plain;
            default ->
                throw new IllegalArgumentException(
                        "it needs 5 fields, 6 with the year last, or 7 with the second first");
        };
        return times(sevenFields.split("\\s+"));
    }

    /** An expression launches on any of its days, so each nearest weekday can stand apart from the others. */
    private static List<Times> times(String[] fields) {
        List<Times> times = new ArrayList<>();
        List<String> otherDays = new ArrayList<>();
        for (String item : new LinkedHashSet<>(List.of(fields[DAY_OF_MONTH].split(",", -1)))) {
            Matcher nearest = NEAREST_WEEKDAY.matcher(item);
            if (nearest.matches()) {
                int day = Integer.parseInt(nearest.group(1));
                times.add(new NearestWeekday(day, onDays(fields, NearestWeekday.candidates(day), "*"))::next);
            } else {
                otherDays.add(item);
            }
        }
        if (!otherDays.isEmpty() || !fields[DAY_OF_WEEK].equals("*")) {
            String days = otherDays.isEmpty() ? "*" : String.join(",", otherDays);
            times.add(onDays(fields, daysOfMonth(days), daysOfWeek(fields[DAY_OF_WEEK]))::nextExecution);
        }
        return times;
    }

    private static ExecutionTime onDays(String[] expression, String daysOfMonth, String daysOfWeek) {
        String[] fields = expression.clone();
        fields[DAY_OF_MONTH] = daysOfMonth;
        fields[DAY_OF_WEEK] = daysOfWeek;
        try {
            return ExecutionTime.forCron(PARSER.parse(String.join(" ", fields)));
        } catch (RuntimeException invalid) {
            // The library reports some malformed fields through whatever exception they happen to cause.
            throw new IllegalArgumentException("a field is malformed or out of range", invalid);
        }
    }

    private static String daysOfMonth(String field) {
        if (field.matches(".*(2[89]|3\\d)W.*")) {
            throw new IllegalArgumentException("W follows one day of the month, as in 30W");
        }
        return field.equals("*/1") ? "1-31" : field;
    }

    /** Spells out what the library would read differently from Nomad, where a step counts as a restriction and ends on Saturday. */
    private static String daysOfWeek(String field) {
        if (List.of(field.split(",")).contains("L")) {
            throw new IllegalArgumentException("L needs a day of the week, as in 5L");
        }
        return field.equals("*/1") ? "0-6" : field.replaceAll("(^|,)(\\w+)/", "$1$2-6/");
    }
}
