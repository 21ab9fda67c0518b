package dev.caravan.agent.node;

import dev.caravan.model.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** The directory of one node, which one agent holds at a time. */
public final class DataDirectory implements AutoCloseable {
    /** The version of everything in the directory, the supervisors' files included. */
    static final int FORMAT = 1;

    private final Path root;
    private final FileChannel lock;
    private final Identity identity;
    private final boolean fresh;

    /** Who the node is to the cluster. */
    public record Identity(int format, String id, String secret) {
        @Override
        public String toString() {
            return id;
        }
    }

    private DataDirectory(Path root, FileChannel lock) throws IOException {
        this.root = root;
        this.lock = lock;
        Path file = state().resolve("node.json");
        fresh = !Files.exists(file);
        if (!fresh) {
            identity = Documents.read(file, Identity.class);
            if (identity.format() > FORMAT) {
                throw Refusal.conflict(
                        "The data directory %s was written by a later release of Caravan.".formatted(root));
            }
        } else {
            Files.setAttribute(Files.createDirectories(state()), "unix:mode", 0700);
            identity = new Identity(
                    FORMAT, UUID.randomUUID().toString(), UUID.randomUUID().toString());
            Documents.writeDurably(file, identity);
        }
        Files.createDirectories(allocationState());
        Files.setAttribute(Files.createDirectories(allocations()), "unix:mode", 0711);
    }

    public static DataDirectory open(Path path) throws IOException {
        Path root = Files.createDirectories(path).toRealPath();
        FileChannel lock =
                FileChannel.open(root.resolve("agent.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (lock.tryLock() != null) {
                return new DataDirectory(root, lock);
            }
        } catch (OverlappingFileLockException _) {
            // Held in this very process, which is refused like any other holder.
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
        lock.close();
        throw Refusal.conflict(
                "Another agent is using the data directory %s: stop it, or give another --data-dir.".formatted(root));
    }

    public Identity identity() {
        return identity;
    }

    /** Whether the identity has just been made, so that no cluster can know it. */
    public boolean isFresh() {
        return fresh;
    }

    /** Holds a directory for each allocation, which its tasks work in. */
    public Path allocations() {
        return root.resolve("alloc");
    }

    /** What only the agent may read. */
    public Path state() {
        return root.resolve("state");
    }

    public Path allocationState() {
        return state().resolve("alloc");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
