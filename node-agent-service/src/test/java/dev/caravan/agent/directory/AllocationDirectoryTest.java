package dev.caravan.agent.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Fixtures;
import dev.caravan.model.Refusal;
import dev.caravan.model.job.Task;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllocationDirectoryTest {
    private static final List<Task> TASKS = List.of(Fixtures.aTask("main", 1, 1));

    @TempDir
    Path top;

    private AllocationDirectory made(String name) throws IOException {
        AllocationDirectory directory = new AllocationDirectory(top.toRealPath().resolve(name));
        directory.create(TASKS);
        return directory;
    }

    @Test
    void servesNoSecretAndNothingOutsideByAnyPath() throws IOException {
        AllocationDirectory directory = made("allocation");
        Path local = directory.local("main");
        Files.createSymbolicLink(local.resolve("out"), top);
        Files.createSymbolicLink(local.resolve("hidden"), Path.of("../secrets"));
        Files.createSymbolicLink(local.resolve("shared"), Path.of("../../alloc"));
        for (String path : List.of(
                "..", "/../x", "main/secrets", "main//secrets/key", "main/local/hidden/key", "main/local/out", "a\0")) {
            assertThatThrownBy(() -> directory.locatePublic(path), path).isInstanceOf(Refusal.class);
        }
        assertThat(directory.locatePublic("/main/local/shared/secrets"))
                .isEqualTo(directory.shared().resolve("secrets"));
    }

    @Test
    void aLinkSwappedInAfterTheCheckIsNotFollowed() throws IOException {
        AllocationDirectory directory = made("allocation");
        Files.writeString(top.resolve("file"), "hush");
        Path checked = directory.locatePublic("main/local/file");
        Files.delete(directory.local("main"));
        Files.createSymbolicLink(directory.local("main"), top);
        assertThatThrownBy(() -> directory.tree().read(checked)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> directory.tree().write(checked, InputStream.nullInputStream(), 0644))
                .isInstanceOf(IOException.class);
        directory.delete();
        assertThat(top.resolve("file")).hasContent("hush");
    }

    @Test
    void nothingIsMadeThroughALinkThatWasSwappedInFurtherUp() throws IOException {
        AllocationDirectory directory = made("allocation");
        Path outside = Files.createDirectories(top.resolve("outside/deep"));
        Path checked = directory.locateFor("main", "local/deep/new");
        Files.delete(directory.local("main"));
        Files.createSymbolicLink(directory.local("main"), top.resolve("outside"));

        assertThatThrownBy(() -> directory.tree().makeDirectories(checked)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> directory.tree().link(checked.resolve("link"), "x"))
                .isInstanceOf(IOException.class);
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void directoriesAndLinksAreMadeAmongTheSecretsWhichMayBeAMountOfTheirOwn() throws IOException {
        AllocationDirectory directory = made("allocation");
        Path link = directory.secrets("main").resolve("a/b/link");
        directory.mountSecrets(TASKS.getFirst());
        try {
            directory.tree().link(link, "first");
            directory.tree().link(link, "second");

            assertThat(Files.readSymbolicLink(link)).hasToString("second");
            assertThat(directory.tree().list(directory.task("main"))).containsOnlyKeys("local", "secrets", "tmp");
            assertThat(directory.tree().list(directory.secrets("main"))).containsOnlyKeys("a");
        } finally {
            directory.eraseSecrets(TASKS.getFirst());
        }
    }

    @Test
    void aSnapshotCarriesDataAndLocalWholeOrNotAtAll() throws IOException {
        AllocationDirectory from = made("from");
        from.tree().write(from.data().resolve("db/rows"), new ByteArrayInputStream(new byte[] {'r'}), 0640);
        from.tree().link(from.local("main").resolve("link"), "/alloc/data");
        Files.writeString(from.secrets("main").resolve("key"), "hush");
        ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
        new EphemeralDisk(from, TASKS).writeTo(snapshot);
        assertThat(snapshot.toString(UTF_8)).doesNotContain("hush");

        AllocationDirectory to = made("to");
        EphemeralDisk disk = new EphemeralDisk(to, TASKS);
        int beforeTheEnd = snapshot.toString(StandardCharsets.ISO_8859_1).indexOf("main/local/link");
        assertThatThrownBy(() -> disk.readFrom(new ByteArrayInputStream(snapshot.toByteArray(), 0, beforeTheEnd)))
                .isInstanceOf(IOException.class);
        assertThat(to.data()).isEmptyDirectory();
        disk.readFrom(new ByteArrayInputStream(snapshot.toByteArray()));
        assertThat(to.data().resolve("db/rows")).hasContent("r");
        assertThat(Subtree.mode(to.tree().describe(to.data().resolve("db/rows"))))
                .isEqualTo(0640);
        assertThat(Files.readSymbolicLink(to.local("main").resolve("link"))).hasToString("/alloc/data");
    }
}
