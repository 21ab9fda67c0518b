package dev.caravan.jobspec;

import com.cronutils.model.time.ExecutionTime;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Optional;

/**
 * A cron day such as {@code 30W}: the weekday closest to that day within its month, in the months that have such a day.
 * The cron library answers wrongly, or throws, in a month that ends on or before it.
 *
 * @param nearby the same expression for {@link #candidates}, on any day of the week
 */
record NearestWeekday(int day, ExecutionTime nearby) {
    /** The days of the month on which it can fall. */
    static String candidates(int day) {
        return Math.max(day - 2, 1) + "-" + Math.min(day + 2, 31);
    }

    Optional<ZonedDateTime> next(ZonedDateTime after) {
        Optional<ZonedDateTime> found = nearby.nextExecution(after);
        while (found.isPresent() && !fallsOn(found.get().toLocalDate())) {
            found = nearby.nextExecution(found.get().with(LocalTime.of(23, 59, 59)));
        }
        return found;
    }

    private boolean fallsOn(LocalDate date) {
        if (day > date.lengthOfMonth()) {
            return false;
        }
        DayOfWeek named = date.withDayOfMonth(day).getDayOfWeek();
        int shift = 0;
        if (named == DayOfWeek.SATURDAY) {
            shift = day == 1 ? 2 : -1;
        } else if (named == DayOfWeek.SUNDAY) {
            shift = day == date.lengthOfMonth() ? -2 : 1;
        }
        return date.getDayOfMonth() == day + shift;
    }
}
