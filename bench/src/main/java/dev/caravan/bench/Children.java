package dev.caravan.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The processes of one run and their directory, which all go when it ends, by Ctrl-C too. */
final class Children implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static volatile boolean exiting;

    private final Path directory;
    private final Progress progress;
    private final Deque<ProcessHandle> started = new ArrayDeque<>();
    private volatile boolean keep;
    private boolean closed;

    Children(Path parent, boolean keep, Progress progress) throws IOException {
        this.directory = Files.createTempDirectory(parent.toAbsolutePath(), "caravan-bench-");
        this.keep = keep;
        this.progress = progress;
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            exiting = true;
            close();
        }));
    }

    /** Whether a signal is ending this process, so that whatever fails now is no finding. */
    static boolean isExiting() {
        return exiting;
    }

    Path directory() {
        return directory;
    }

    void keepDirectory() {
        keep = true;
    }

    Path outputOf(String command) {
        return directory.resolve(command + ".out");
    }

    /** Runs a command of the launcher that started this process. */
    synchronized Process start(List<String> arguments, Map<String, String> environment) throws IOException {
        if (closed) {
            throw new Abandoned("it was interrupted");
        }
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(System.getProperty("caravan.launcher")), arguments.stream())
                                .toList())
                .redirectErrorStream(true)
                .redirectOutput(outputOf(arguments.getFirst()).toFile());
        builder.environment().putAll(environment);
        builder.environment().put("CARAVAN_NO_BUILD", "1");
        Process process = builder.start();
        started.push(process.toHandle());
        return process;
    }

    /** Kills a process as a crash would, which leaves its own children running until the run ends. */
    void kill(Process process) throws InterruptedException {
        synchronized (this) {
            process.children().forEach(started::addLast);
        }
        process.destroyForcibly().waitFor();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (exiting) {
            progress.showLast("Interrupted: stopping the cluster");
        } else {
            progress.show("Stopping the cluster");
        }
        List<ProcessHandle> theirs =
                started.stream().flatMap(ProcessHandle::children).toList();
        started.forEach(ProcessHandle::destroy);
        started.forEach(Children::end);
        theirs.forEach(Children::end);
        if (keep) {
            progress.say("Data and logs are in " + directory);
        } else {
            deleteDirectory();
        }
        progress.clear();
    }

    private static void end(ProcessHandle process) {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private void deleteDirectory() {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException | UncheckedIOException failure) {
            progress.say("Could not delete " + directory + ": " + failure);
        }
    }
}
