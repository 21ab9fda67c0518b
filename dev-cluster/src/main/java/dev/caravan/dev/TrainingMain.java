package dev.caravan.dev;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.ParameterException;

/**
 * Makes the JDK's ahead-of-time caches, for the launcher. Its arguments are the caches' directory, what the launcher
 * wants to find in the stamp there, and the user's command line, which starts with {@code dev} or {@code train}.
 */
public final class TrainingMain {
    private static final Duration LIMIT_BEFORE_A_START = Duration.ofMinutes(2);
    private static final Duration LIMIT_WHEN_ASKED = Duration.ofMinutes(10);

    private TrainingMain() {}

    public static void main(String[] args) throws IOException {
        ProcessHandle launcher = ProcessHandle.current().parent().orElseThrow();
        Path caches = Path.of(args[0]);
        boolean asked = args[2].equals("train");
        if (!asked && !isWorthTrainingFor(List.of(args).subList(3, args.length))) {
            return;
        }
        Path stamp = caches.resolve("trained");
        try (FileChannel turns = FileChannel.open(caches.resolve("lock"), CREATE, WRITE);
                FileLock _ = turns.lock()) {
            if (Files.exists(stamp) || !Processes.isRunning(launcher)) {
                return;
            }
            System.out.println("Training the JVM, once for this build, so that Caravan starts faster."
                    + (asked ? "" : " CARAVAN_NO_TRAINING=1 skips this."));
            Files.write(caches.resolve(Training.LOG), new byte[0]);
            // Dated now, so that a jar which changes from here on outdates it.
            Path draft = Files.writeString(caches.resolve("trained.new"), args[1]);
            boolean whole = new Training(caches, asked ? LIMIT_WHEN_ASKED : LIMIT_BEFORE_A_START, launcher).run();
            // A failure is stamped too, or every start would pay for another.
            if (Processes.isRunning(launcher)) {
                Files.move(draft, stamp, StandardCopyOption.ATOMIC_MOVE);
            }
            System.exit(whole ? 0 : 1);
        }
    }

    /** Help and refusals should come at once, and the services of a split cluster use no cache. */
    static boolean isWorthTrainingFor(List<String> flags) {
        var options = new DevOptions();
        try {
            options.commandLine().parseArgs(flags.toArray(String[]::new));
            options.check();
            return !options.help && !options.split && !Ports.isListening(options.port);
        } catch (ParameterException | StartFailure _) {
            return false;
        }
    }
}
