package dev.caravan.dev;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.util.FileSystemUtils;

/** Runs the launcher in a private directory, with none of the user's settings or tokens, and leaves nothing behind. */
final class Sandbox implements AutoCloseable {
    private static final Set<String> INHERITED =
            Set.of("PATH", "HOME", "JAVA_HOME", "XDG_CACHE_HOME", "LANG", "LC_ALL", "LC_CTYPE");
    private static final Set<Integer> ENDED_WELL = Set.of(0, 128 + 15);

    private final Path directory = Files.createTempDirectory("caravan-training").toRealPath();
    private final Path log;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Process> launched = new ArrayList<>();
    private boolean closed;

    /** What the processes print is added to the log. */
    Sandbox(Path log) throws IOException {
        this.log = log;
        variables.put("CARAVAN_NO_BUILD", "1");
        variables.put("DOCKER_HOST", "unix://" + directory.resolve("no-docker"));
    }

    Path resolve(String name) {
        return directory.resolve(name);
    }

    synchronized void useToken(String token) {
        variables.put("CARAVAN_TOKEN", token);
    }

    synchronized Process launch(String javaOptions, List<String> arguments) throws IOException {
        if (closed) {
            throw new IOException("The training has ended");
        }
        ProcessBuilder command = Processes.launcher(arguments);
        command.environment().keySet().retainAll(INHERITED);
        command.environment().putAll(variables);
        command.environment().put("CARAVAN_JAVA_OPTS", javaOptions + " -Xlog:aot=error");
        Process process = command.directory(directory.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .start();
        launched.add(process);
        return process;
    }

    synchronized boolean hasFailure() {
        return launched.stream().anyMatch(process -> !process.isAlive() && !ENDED_WELL.contains(process.exitValue()));
    }

    private boolean isItsPostgres(ProcessHandle.Info process) {
        return process.command().orElse("").matches(".*/(postgres|initdb)")
                && process.commandLine().orElse("").contains(directory + "/");
    }

    @Override
    public synchronized void close() {
        closed = true;
        // Asked to end, a JVM would first spend seconds on its record.
        launched.forEach(process -> Processes.kill(process.toHandle()));
        // PostgreSQL outlives a killed cluster, and frees its shared memory only if it is asked to end.
        List<ProcessHandle> orphans = ProcessHandle.allProcesses()
                .filter(process -> isItsPostgres(process.info()))
                .toList();
        orphans.forEach(ProcessHandle::destroy);
        orphans.forEach(Processes::awaitEnd);
        try {
            FileSystemUtils.deleteRecursively(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
