package dev.caravan.dev;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.FilterReply;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.NotControllerException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.logging.LoggingSystem;

/** Configures logging once for the whole JVM, where each application would otherwise reset it for the others. */
final class Logs {
    private static final String OURS = "dev.caravan";
    private static final String PATTERN = "%d{yyyy-MM-dd HH:mm:ss.SSS} %-5level [%thread] %logger{30}: %msg%n";

    private static final List<String> NEEDLESS_WARNINGS = List.of(
            "org.hibernate.validator", "org.springdoc.core.events", "org.springframework.web.servlet.PageNotFound");

    private Logs() {}

    /** Everything goes to the file; the console gets Caravan's own warnings and anyone's errors while it is wanted. */
    static void toFile(Path file, String level, BooleanSupplier consoleWanted) {
        LoggerContext context = reset();
        context.getLogger(OURS).setLevel(Level.toLevel(level));
        attach(context, rolling(context, file), PATTERN);
        var console = new ConsoleAppender<ILoggingEvent>();
        console.setTarget("System.err");
        console.addFilter(new Filter<>() {
            @Override
            public FilterReply decide(ILoggingEvent event) {
                Level least = event.getLoggerName().startsWith(OURS) ? Level.WARN : Level.ERROR;
                return event.getLevel().isGreaterOrEqual(least)
                                && !isKafkaTooEarly(event)
                                && consoleWanted.getAsBoolean()
                        ? FilterReply.ACCEPT
                        : FilterReply.DENY;
            }
        });
        attach(context, console, "%d{HH:mm:ss} %level %logger{0}: %msg%n%ex{3}");
    }

    /** After a quick start, Kafka may call its own controller a moment too soon. It calls again. */
    private static boolean isKafkaTooEarly(ILoggingEvent event) {
        return event.getThrowableProxy() instanceof ThrowableProxy proxy
                && proxy.getThrowable().getCause() instanceof NotControllerException;
    }

    static void toConsole() {
        attach(reset(), new ConsoleAppender<>(), PATTERN);
    }

    private static LoggerContext reset() {
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
        NEEDLESS_WARNINGS.forEach(logger -> context.getLogger(logger).setLevel(Level.ERROR));
        // On a busy machine it reports each late heartbeat as an error, though a late one counts all the same.
        context.getLogger("org.apache.kafka.controller.ReplicationControlManager")
                .setLevel(Level.OFF);
        return context;
    }

    private static RollingFileAppender<ILoggingEvent> rolling(LoggerContext context, Path file) {
        var appender = new RollingFileAppender<ILoggingEvent>();
        appender.setContext(context);
        appender.setFile(file.toString());
        var keep = new KeepOne(file);
        keep.setParent(appender);
        keep.start();
        var limit = new SizeBasedTriggeringPolicy<ILoggingEvent>();
        limit.setContext(context);
        limit.setMaxFileSize(FileSize.valueOf("20MB"));
        limit.start();
        appender.setRollingPolicy(keep);
        appender.setTriggeringPolicy(limit);
        return appender;
    }

    private static void attach(LoggerContext context, OutputStreamAppender<ILoggingEvent> appender, String pattern) {
        var encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern(pattern);
        encoder.start();
        appender.setContext(context);
        appender.setEncoder(encoder);
        appender.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }

    /** Keeps one full log. Logback's own policies read a path as a pattern, in which some characters have a meaning. */
    private static final class KeepOne extends RollingPolicyBase {
        private final Path file;

        KeepOne(Path file) {
            this.file = file;
        }

        @Override
        public String getActiveFileName() {
            return file.toString();
        }

        @Override
        public void rollover() {
            try {
                Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
            } catch (IOException e) {
                throw new RolloverFailure("could not move " + file, e);
            }
        }
    }
}
