package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.caravan.model.Fixtures;
import dev.caravan.model.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static Schedule schedule(String zone, String... specs) {
        return Schedule.of(new Job.Periodic(true, "", List.of(specs), "cron", false, zone));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 9 * * *           | UTC                 | 2026-12-26T09:00:00Z
            0 9 * * *           | Asia/Kolkata        | 2026-12-26T03:30:00Z
            */2 * * * * * *     | UTC                 | 2026-12-25T10:14:46Z
            * * * * * * *       | UTC                 | 2026-12-25T10:14:45Z
            5/20 * * * *        | UTC                 | 2026-12-25T10:25:00Z
            @weekly             | UTC                 | 2026-12-27T00:00:00Z
            @annually           | UTC                 | 2027-01-01T00:00:00Z
            15 6 * * WED        | UTC                 | 2026-12-30T06:15:00Z
            0 0 * * mon-fri     | UTC                 | 2026-12-28T00:00:00Z
            0 0 * * sunday      | UTC                 | 2026-12-27T00:00:00Z
            0 0 * * 7           | UTC                 | 2026-12-27T00:00:00Z
            0 0 * * 0-2         | UTC                 | 2026-12-27T00:00:00Z
            0 0 * * 6-7         | UTC                 | 2026-12-26T00:00:00Z
            0 0 1 june *        | UTC                 | 2027-06-01T00:00:00Z
            0 0 ? * MON         | UTC                 | 2026-12-28T00:00:00Z
            0 0 13 * 5          | UTC                 | 2027-01-01T00:00:00Z
            0 0 */2 * 1         | UTC                 | 2026-12-27T00:00:00Z
            0 0 * * 1/2         | UTC                 | 2026-12-28T00:00:00Z
            0 0 */1 * 1         | UTC                 | 2026-12-26T00:00:00Z
            0 0 * * 5L          | UTC                 | 2027-01-29T00:00:00Z
            0 0 * * 5#2         | UTC                 | 2027-01-08T00:00:00Z
            0 0 15W * *         | UTC                 | 2027-01-15T00:00:00Z
            0 0 31W * *         | UTC                 | 2026-12-31T00:00:00Z
            0 0 31W 1 *         | UTC                 | 2027-01-29T00:00:00Z
            0 0 30W 1 *         | UTC                 | 2027-01-29T00:00:00Z
            0 0 28W 2 *         | UTC                 | 2027-02-26T00:00:00Z
            0 0 29W 2 *         | UTC                 | 2028-02-29T00:00:00Z
            0 0 30W 2 *         | UTC                 |
            0 0 1W 5 *          | UTC                 | 2027-05-03T00:00:00Z
            0 0 27,31W * *      | UTC                 | 2026-12-27T00:00:00Z
            0 0 5,31W * *       | UTC                 | 2026-12-31T00:00:00Z
            0 0 31W * MON       | UTC                 | 2026-12-28T00:00:00Z
            0 0 28W * WED       | UTC                 | 2026-12-28T00:00:00Z
            0 0 LW * *          | UTC                 | 2026-12-31T00:00:00Z
            0 0 L 2 * 2088      | UTC                 | 2088-02-29T00:00:00Z
            45 1 2 4 3 * 2090   | UTC                 | 2090-03-04T02:01:45Z
            0 12 1 7 * 2090     | America/New_York    | 2090-07-01T16:00:00Z
            0 0 1 5-8 * 2080    | UTC                 | 2080-05-01T00:00:00Z
            0 0 30 2 *          | UTC                 |
            0 0 1 1 * 2020      | UTC                 |
            """)
    void findsTheNextLaunch(String spec, String zone, Instant expected) {
        assertThat(schedule(zone, spec).next(Instant.parse("2026-12-25T10:14:44.5Z")))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void takesTheEarliestOfSeveralExpressions() {
        assertThat(schedule("UTC", "0 5 * * *", "0 3 * * *").next(Fixtures.START))
                .contains(Instant.parse("2030-01-01T03:00:00Z"));
    }

    @Test
    void followsTheWallClockAcrossSummerTime() {
        Schedule skipped = schedule("America/New_York", "30 2 * * *");
        Schedule repeated = schedule("America/New_York", "30 1 * * *");

        assertThat(skipped.next(Instant.parse("2027-03-13T08:00:00Z"))).contains(Instant.parse("2027-03-15T06:30:00Z"));
        assertThat(repeated.next(Instant.parse("2027-11-07T05:30:00Z")))
                .contains(Instant.parse("2027-11-07T06:30:00Z"));
    }

    @Property(seed = "2", tries = 3000)
    void anyExpressionIsRefusedOrGivesLaterTimes(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        String[] odd =
                "0 1 7 12 29 31 60 */0 */7 */99 5/3 2-5 5-2 1-31/9 1,2 1,L , L LW L-3 L-40 5L 1W 27W 31W 0W 5#5 5#9 0#1 MON FEB ? - 2031"
                        .split(" ");
        String spec = IntStream.range(0, random.nextInt(5, 8))
                .mapToObj(_ -> random.nextInt(3) == 0 ? odd[random.nextInt(odd.length)] : "*")
                .collect(Collectors.joining(" "));
        Findings findings = new Findings();
        Schedule.check(new Job.Periodic(true, spec, List.of(), "cron", false, "UTC"), findings);

        if (findings.problems().isEmpty()) {
            for (int month = 0; month < 12; month++) {
                Instant after = Fixtures.START.plus(Duration.ofDays(30L * month + random.nextInt(30)));
                assertThatCode(() -> assertThat(
                                        schedule("UTC", spec).next(after).orElse(Instant.MAX))
                                .isAfter(after))
                        .as(spec + " after " + after)
                        .doesNotThrowAnyException();
            }
        }
    }

    @Property(seed = "3", tries = 300)
    void wIsTheClosestWeekdayWithinEachMonthThatHasTheDay(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int day = random.nextInt(1, 32);
        Instant after = Fixtures.START.plus(Duration.ofHours(random.nextInt(100_000)));

        Instant expected = Stream.iterate(YearMonth.from(after.atZone(ZoneOffset.UTC)), month -> month.plusMonths(1))
                .filter(month -> month.isValidDay(day))
                .map(month -> month.atDay(1)
                        .datesUntil(month.plusMonths(1).atDay(1))
                        .filter(date -> date.getDayOfWeek().getValue() <= 5)
                        .min(Comparator.comparingInt(date -> Math.abs(date.getDayOfMonth() - day)))
                        .orElseThrow()
                        .atTime(9, 0)
                        .toInstant(ZoneOffset.UTC))
                .filter(after::isBefore)
                .findFirst()
                .orElseThrow();

        assertThat(schedule("UTC", "0 9 " + day + "W * *").next(after)).contains(expected);
    }

    @Property(seed = "1", tries = 300)
    void agreesWithTryingEveryHour(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int hourStep = random.nextInt(1, 13);
        int day = random.nextInt(1, 32);
        int firstWeekday = random.nextInt(7);
        int lastWeekday = random.nextInt(firstWeekday, 7);
        int month = random.nextInt(1, 13);
        boolean byDay = random.nextBoolean();
        boolean byWeekday = random.nextBoolean();
        String spec = "0 */%d %s %d-12 %s"
                .formatted(hourStep, byDay ? day : "*", month, byWeekday ? firstWeekday + "-" + lastWeekday : "*");
        Instant after = Fixtures.START.plus(Duration.ofHours(random.nextInt(20_000)));

        Instant expected = Stream.iterate(after.atZone(ZoneId.of("Europe/Paris")), time -> time.plusHours(1))
                .skip(1)
                .filter(time -> {
                    int weekday = time.getDayOfWeek().getValue() % 7;
                    boolean onDay = byDay && time.getDayOfMonth() == day;
                    boolean onWeekday = byWeekday && weekday >= firstWeekday && weekday <= lastWeekday;
                    return time.getHour() % hourStep == 0
                            && time.getMonthValue() >= month
                            && (onDay || onWeekday || !(byDay || byWeekday));
                })
                .findFirst()
                .orElseThrow()
                .toInstant();

        assertThat(schedule("Europe/Paris", spec).next(after))
                .as(spec + " after " + after)
                .contains(expected);
    }
}
