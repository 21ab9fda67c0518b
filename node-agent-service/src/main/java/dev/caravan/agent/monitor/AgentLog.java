package dev.caravan.agent.monitor;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.caravan.web.monitor.LogLines;
import java.util.List;
import java.util.logging.LogManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sends the process's log to standard error. */
public final class AgentLog extends AppenderBase<ILoggingEvent> {
    private static final LogLines LINES = new LogLines(false, false);
    private static volatile Level printed = Level.INFO;

    private AgentLog() {}

    public static void configure() {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        AgentLog log = new AgentLog();
        log.setContext(context);
        log.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(log);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
        context.getLogger("dev.caravan").setLevel(Level.DEBUG);
        // These warn of every retry and every missing tool. The link and the fingerprint say what matters.
        List.of("org.apache.kafka", "oshi", "org.springdoc")
                .forEach(name -> context.getLogger(name).setLevel(Level.ERROR));
        LogManager.getLogManager().reset();
        SLF4JBridgeHandler.install();
    }

    public static Level level(String name) {
        return LogLines.level(name);
    }

    public static void printFrom(Level level) {
        printed = level;
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getLevel().isGreaterOrEqual(printed)) {
            System.err.print(LINES.of(event));
        }
    }
}
