package dev.caravan.dev;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The entry point of {@code caravan dev}, which runs until it gets a signal. */
public final class DevMain {
    private DevMain() {}

    /** The first argument is the word {@code dev}. */
    public static void main(String[] args) throws InterruptedException {
        var options = new DevOptions();
        CommandLine commandLine = options.commandLine();
        var teardown = new Teardown();
        try {
            commandLine.parseArgs(Arrays.stream(args).skip(1).toArray(String[]::new));
            if (options.help) {
                commandLine.usage(System.out);
                return;
            }
            options.check();
            Runtime.getRuntime().addShutdownHook(new Thread(teardown::run, "teardown"));
            new DevCluster(options, teardown).start();
        } catch (ParameterException e) {
            System.err.println(e.getMessage() + "; see caravan dev --help.");
            System.exit(2);
        } catch (RuntimeException | IOException e) {
            if (!teardown.hasBegun()) {
                System.err.println(sentence(e));
                System.exit(1);
            }
        }
        Thread.currentThread().join();
    }

    private static String sentence(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof StartFailure known) {
                return requireNonNull(known.getMessage());
            }
        }
        LoggerFactory.getLogger(DevMain.class).error("The start failed", failure);
        return "Caravan could not start: " + NestedExceptionUtils.getMostSpecificCause(failure);
    }
}
