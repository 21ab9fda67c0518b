package dev.caravan.agent.directory;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A directory whose contents are not to be trusted, and that no path may lead out of.
 *
 * <p>{@link #locate} follows links and refuses a result outside. The other methods take such a result and walk to it
 * one directory at a time following no link, so a task that swaps one in meanwhile gains nothing.
 */
public final class Subtree {
    /** Moving a new directory into place would replace an empty one that another thread has just made and opened. */
    private static final Object NEW_DIRECTORIES = new Object();

    private final Path root;

    /** The root must be a real path, absolute and with no link in it, and closed to the writes of tasks. */
    public Subtree(Path root) {
        this.root = root;
    }

    public Path root() {
        return root;
    }

    /** The real path, which need not exist yet, of a path under a base. A leading slash stands for the base. */
    public Path locate(Path base, String path) throws IOException {
        try {
            Path wanted = Path.of(base.toString(), path).normalize();
            if (wanted.startsWith(root)) {
                Path existing = wanted;
                while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
                    existing = parent(existing);
                }
                Path real = existing.toRealPath().resolve(existing.relativize(wanted));
                if (real.startsWith(root)) {
                    return real;
                }
            }
        } catch (InvalidPathException e) {
            throw Refusal.invalid("the path is not valid: " + e.getReason());
        } catch (NoSuchFileException _) {
            throw Refusal.notFound("\"" + path + "\" is a link to nothing");
        }
        throw Refusal.forbidden("the path \"" + path + "\" escapes the allocation's directory");
    }

    public Path locate(String path) throws IOException {
        return locate(root, path);
    }

    public PosixFileAttributes describe(Path file) throws IOException {
        if (file.equals(root)) {
            return Files.readAttributes(root, PosixFileAttributes.class);
        }
        try (SecureDirectoryStream<Path> directory = open(parent(file))) {
            return view(directory, file).readAttributes();
        }
    }

    /** The entries of a directory by name. */
    public SortedMap<String, PosixFileAttributes> list(Path path) throws IOException {
        SortedMap<String, PosixFileAttributes> entries = new TreeMap<>();
        try (SecureDirectoryStream<Path> directory = open(path)) {
            for (Path entry : directory) {
                try {
                    entries.put(
                            entry.getFileName().toString(),
                            view(directory, entry).readAttributes());
                } catch (NoSuchFileException _) {
                    // Deleted since it was listed.
                }
            }
        }
        return entries;
    }

    public SeekableByteChannel read(Path file) throws IOException {
        return channel(file, StandardOpenOption.READ);
    }

    public SeekableByteChannel append(Path file) throws IOException {
        return channel(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** Writes a file, and makes the directories above it. Readers see the old content or all of the new. */
    public void write(Path file, InputStream content, int mode) throws IOException {
        write(file, content, mode, -1, -1);
    }

    /** Writes a file that has its owners, as {@link #setOwner} takes them, from the moment that it appears. */
    public void write(Path file, InputStream content, int mode, int uid, int gid) throws IOException {
        makeDirectories(parent(file));
        Path draft = draftName();
        try (SecureDirectoryStream<Path> directory = open(parent(file))) {
            try (OutputStream out = Channels.newOutputStream(
                    directory.newByteChannel(draft, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)))) {
                view(directory, draft).setPermissions(permissions(mode));
                content.transferTo(out);
                if (uid != -1 || gid != -1) {
                    setOwner(file.resolveSibling(draft), uid, gid);
                }
                directory.move(draft, directory, file.getFileName());
            } catch (IOException | RuntimeException e) {
                directory.deleteFile(draft);
                throw e;
            }
        }
    }

    /** Makes a symbolic link, in place of whatever was there. */
    public void link(Path link, String target) throws IOException {
        makeDirectories(parent(link));
        delete(link);
        create(link, path -> Files.createSymbolicLink(path, Path.of(target)));
    }

    /** Takes what is found under a directory. */
    public interface Visitor {
        void visit(Path path, PosixFileAttributes attributes) throws IOException;
    }

    /** Visits all that a directory holds, parents before their children. */
    public void walk(Path directory, Visitor visitor) throws IOException {
        for (var entry : list(directory).entrySet()) {
            Path path = directory.resolve(entry.getKey());
            visitor.visit(path, entry.getValue());
            if (entry.getValue().isDirectory()) {
                walk(path, visitor);
            }
        }
    }

    /** Makes what is missing of a directory, open to whichever user the task runs as. */
    public void makeDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
            makeDirectories(parent(directory));
            synchronized (NEW_DIRECTORIES) {
                try {
                    if (!Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
                        create(directory, Files::createDirectory);
                    }
                } catch (FileSystemException e) {
                    // A task may have made it meanwhile.
                    if (!Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
                        throw e;
                    }
                }
            }
            if (!describe(directory).isDirectory()) {
                throw new IOException(root.relativize(directory) + " is not a directory");
            }
            setMode(directory, 0777);
        }
    }

    private interface Maker {
        void make(Path path) throws IOException;
    }

    /**
     * Java makes directories and links only by a whole path, which follows links. So each is made where no task can swap
     * a step of that path, and then moved: in a directory right under the root, or else in the mount that it belongs to.
     */
    private void create(Path entry, Maker maker) throws IOException {
        Path parent = parent(entry);
        try (SecureDirectoryStream<Path> destination = open(parent)) {
            for (int depth = root.getNameCount() + 1; depth < parent.getNameCount(); depth++) {
                Path stage = requireNonNull(parent.getRoot()).resolve(parent.subpath(0, depth));
                Path draft = draftName();
                try (SecureDirectoryStream<Path> staged = open(stage)) {
                    maker.make(stage.resolve(draft));
                    try {
                        staged.move(draft, destination, entry.getFileName());
                        return;
                    } catch (AtomicMoveNotSupportedException _) {
                        delete(staged, draft);
                    } catch (IOException e) {
                        delete(staged, draft);
                        throw e;
                    }
                }
            }
            maker.make(entry);
        }
    }

    private static Path draftName() {
        return Path.of(".draft-" + UUID.randomUUID());
    }

    public void setMode(Path file, int mode) throws IOException {
        try (SecureDirectoryStream<Path> directory = open(parent(file))) {
            view(directory, file).setPermissions(permissions(mode));
        }
    }

    /** Gives a file to a user and a group; -1 leaves either as it is. */
    public void setOwner(Path file, int uid, int gid) throws IOException {
        var principals = file.getFileSystem().getUserPrincipalLookupService();
        try (SecureDirectoryStream<Path> directory = open(parent(file))) {
            if (uid != -1) {
                view(directory, file).setOwner(principals.lookupPrincipalByName(String.valueOf(uid)));
            }
            if (gid != -1) {
                view(directory, file).setGroup(principals.lookupPrincipalByGroupName(String.valueOf(gid)));
            }
        }
    }

    /** Deletes a file, or a directory with all that it holds, if it exists. */
    public void delete(Path path) throws IOException {
        try (SecureDirectoryStream<Path> directory = open(parent(path))) {
            delete(directory, path.getFileName());
        } catch (NoSuchFileException _) {
            // Already gone.
        }
    }

    private static void delete(SecureDirectoryStream<Path> directory, Path name) throws IOException {
        PosixFileAttributes attributes = view(directory, name).readAttributes();
        if (!attributes.isDirectory()) {
            directory.deleteFile(name);
            return;
        }
        if (!attributes.permissions().contains(PosixFilePermission.OWNER_WRITE)) {
            view(directory, name).setPermissions(permissions(0700));
        }
        try (SecureDirectoryStream<Path> inner = descend(directory, name)) {
            for (Path entry : inner) {
                delete(inner, entry.getFileName());
            }
        }
        directory.deleteDirectory(name);
    }

    /** The nine permission bits of a file. */
    public static int mode(PosixFileAttributes attributes) {
        int mode = 0;
        for (PosixFilePermission permission : PosixFilePermission.values()) {
            mode = (mode << 1) | (attributes.permissions().contains(permission) ? 1 : 0);
        }
        return mode;
    }

    private static Set<PosixFilePermission> permissions(int mode) {
        Set<PosixFilePermission> permissions = EnumSet.noneOf(PosixFilePermission.class);
        int bit = 0400;
        for (PosixFilePermission permission : PosixFilePermission.values()) {
            if ((mode & bit) != 0) {
                permissions.add(permission);
            }
            bit >>= 1;
        }
        return permissions;
    }

    private SeekableByteChannel channel(Path file, OpenOption... options) throws IOException {
        // Opening a FIFO would block for ever.
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !describe(file).isRegularFile()) {
            throw Refusal.invalid("\"" + root.relativize(file) + "\" is not a regular file");
        }
        Set<OpenOption> all = new HashSet<>(List.of(options));
        all.add(LinkOption.NOFOLLOW_LINKS);
        try (SecureDirectoryStream<Path> directory = open(parent(file))) {
            return directory.newByteChannel(file.getFileName(), all);
        }
    }

    @SuppressWarnings("StreamResourceLeak")
    private SecureDirectoryStream<Path> open(Path directory) throws IOException {
        if (!directory.startsWith(root)) {
            throw Refusal.forbidden("the path escapes the allocation's directory");
        }
        if (directory.equals(root)) {
            DirectoryStream<Path> top = Files.newDirectoryStream(root);
            return (SecureDirectoryStream<Path>) top;
        }
        try (SecureDirectoryStream<Path> above = open(parent(directory))) {
            return descend(above, directory.getFileName());
        }
    }

    /** Opens {@code name/.}, since opening a FIFO by its own name would block, and then makes sure that it was no link. */
    @SuppressWarnings("StreamResourceLeak")
    private static SecureDirectoryStream<Path> descend(SecureDirectoryStream<Path> above, Path name)
            throws IOException {
        PosixFileAttributes expected = view(above, name).readAttributes();
        if (expected.isDirectory()) {
            SecureDirectoryStream<Path> inner = above.newDirectoryStream(name.resolve("."));
            if (expected.fileKey()
                    .equals(inner.getFileAttributeView(PosixFileAttributeView.class)
                            .readAttributes()
                            .fileKey())) {
                return inner;
            }
            inner.close();
        }
        throw new NotDirectoryException(name.toString());
    }

    private static PosixFileAttributeView view(SecureDirectoryStream<Path> directory, Path entry) {
        return directory.getFileAttributeView(
                entry.getFileName(), PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    }

    private static Path parent(Path path) {
        return requireNonNull(path.getParent());
    }
}
