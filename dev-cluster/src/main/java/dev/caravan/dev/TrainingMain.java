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
import java.util.OptionalInt;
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
        Path caches = Path.of(args[0]);
        if (args[2].equals("train")) {
            System.exit(train(caches, args[1], LIMIT_WHEN_ASKED, "") ? 0 : 1);
        }
        OptionalInt port = portToTrainFor(List.of(args).subList(3, args.length));
        if (port.isPresent()) {
            // Keeps the training off the user's port. If that is taken this fails, and the start at once says why.
            try (var _ = Ports.reserve(port.getAsInt())) {
                train(caches, args[1], LIMIT_BEFORE_A_START, " CARAVAN_NO_TRAINING=1 skips this.");
            }
        }
        System.exit(0);
    }

    private static boolean train(Path caches, String build, Duration limit, String hint) throws IOException {
        ProcessHandle launcher = ProcessHandle.current().parent().orElseThrow();
        Path stamp = caches.resolve("trained");
        try (FileChannel turns = FileChannel.open(caches.resolve("lock"), CREATE, WRITE);
                FileLock _ = turns.lock()) {
            if (Files.exists(stamp) || !Processes.isRunning(launcher)) {
                return true;
            }
            System.out.println("Training the JVM, once for this build, so that Caravan starts faster." + hint);
            Files.write(caches.resolve(Training.LOG), new byte[0]);
            // Dated now, so that a jar which changes from here on outdates it.
            Path draft = Files.writeString(caches.resolve("trained.new"), build);
            boolean whole = new Training(caches, limit, launcher).run();
            // A failure is stamped too, or every start would pay for another.
            if (Processes.isRunning(launcher)) {
                Files.move(draft, stamp, StandardCopyOption.ATOMIC_MOVE);
            }
            return whole;
        }
    }

    /** None for help and refusals, which should come at once, or for a split cluster, whose services use no cache. */
    static OptionalInt portToTrainFor(List<String> flags) {
        var options = new DevOptions();
        try {
            options.commandLine().parseArgs(flags.toArray(String[]::new));
            options.check();
            return options.help || options.split ? OptionalInt.empty() : OptionalInt.of(options.port);
        } catch (ParameterException | StartFailure _) {
            return OptionalInt.empty();
        }
    }
}
