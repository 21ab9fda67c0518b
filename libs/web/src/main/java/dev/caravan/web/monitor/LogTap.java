package dev.caravan.web.monitor;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/**
 * Collects what this process logs, for one reader. It is a filter, since that sees a call before the logger's level
 * does: so a reader can have Caravan's debug lines while the process's own log stays as it is.
 */
final class LogTap extends TurboFilter implements AutoCloseable {
    static final int MOST_UNREAD = 512;

    private final LoggerContext loggers = (LoggerContext) LoggerFactory.getILoggerFactory();
    private final BlockingQueue<String> unread = new ArrayBlockingQueue<>(MOST_UNREAD);
    private final AtomicInteger dropped = new AtomicInteger();
    private final Level least;
    private final LogLines lines;

    private LogTap(Level least, LogLines lines) {
        this.least = least;
        this.lines = lines;
    }

    static LogTap open(Level least, LogLines lines) {
        LogTap tap = new LogTap(least, lines);
        tap.start();
        tap.loggers.addTurboFilter(tap);
        return tap;
    }

    @Override
    public FilterReply decide(
            @Nullable Marker marker,
            Logger logger,
            Level level,
            @Nullable String format,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        // A call with no format only asks whether a level is on.
        if (format != null && level.isGreaterOrEqual(least) && mayShow(logger, level)) {
            var event = new LoggingEvent(Logger.FQCN, logger, level, format, failure, arguments);
            if (!unread.offer(lines.of(event))) {
                dropped.incrementAndGet();
            }
        }
        return FilterReply.NEUTRAL;
    }

    /** A library's debug lines may quote secrets, so they are shown only if the process logs them anyway. */
    private static boolean mayShow(Logger logger, Level level) {
        return logger.getName().startsWith("dev.caravan.") || level.isGreaterOrEqual(logger.getEffectiveLevel());
    }

    /** The next line, if one comes in time, followed by a notice of any that found no room. */
    Optional<String> next(Duration patience) throws InterruptedException {
        return Optional.ofNullable(unread.poll(patience.toMillis(), TimeUnit.MILLISECONDS))
                .map(line -> {
                    int lost = dropped.getAndSet(0);
                    return lost == 0
                            ? line
                            : line + "[WARN] the monitor dropped " + lost + " lines that were not read in time\n";
                });
    }

    @Override
    public void close() {
        loggers.getTurboFilterList().remove(this);
    }
}
