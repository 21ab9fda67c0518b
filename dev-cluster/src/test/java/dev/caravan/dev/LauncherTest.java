package dev.caravan.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the launcher trains and when it uses a cache, in a release whose JVM only prints its arguments. */
class LauncherTest {
    private static final String TRAINS = TrainingMain.class.getName();
    private static final String CACHED = "-XX:AOTCache=";
    private static final String RUNS = "caravan-dev-cluster-1.jar dev";
    private final Instant afterTheJars = Instant.now().plus(Duration.ofDays(1));

    private final Map<String, String> environment = new HashMap<>();
    private Path release;
    private Path jdk;

    @BeforeEach
    void install(@TempDir Path temporary) throws IOException {
        release = Files.createDirectory(temporary.resolve("my programs")).toRealPath();
        jdk = release.resolve("jdk");
        Files.copy(Path.of("../caravan"), release.resolve("caravan"));
        write("lib/caravan-dev-cluster-1.jar", "");
        write("lib/caravan-node-agent-service-1.jar", "");
        write("jdk/release", "JAVA_VERSION=\"25\"");
        Path java = write("jdk/bin/java", "#!/bin/sh\necho \"$*\"\ncase $* in *TrainingMain*) exit 1 ;; esac\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void startsTheClusterEvenIfTheTrainingFails() throws Exception {
        assertThat(run("dev")).containsSubsequence(TRAINS, "-jar", RUNS).doesNotContain(CACHED);
    }

    @Test
    void trainsOnlyOnce() throws Exception {
        givenTrained(jdk, afterTheJars);

        assertThat(run("dev"))
                .contains(CACHED + release + "/aot/dev-cluster.aot")
                .doesNotContain(TRAINS);
    }

    @Test
    void neverUsesACacheThatIsOlderThanAJar() throws Exception {
        givenTrained(jdk, Instant.EPOCH.plusSeconds(2));
        // As unpacking another release over this one would leave it.
        Files.setLastModifiedTime(release.resolve("lib/caravan-dev-cluster-1.jar"), FileTime.from(Instant.EPOCH));
        Files.setLastModifiedTime(
                release.resolve("lib/caravan-node-agent-service-1.jar"), FileTime.from(Instant.EPOCH));
        Files.setLastModifiedTime(jdk.resolve("release"), FileTime.from(Instant.EPOCH));

        assertThat(run("agent")).doesNotContain(TRAINS, CACHED);
        assertThat(run("dev")).contains(TRAINS).doesNotContain(CACHED);
    }

    @Test
    void trainsAgainForAnotherJdk() throws Exception {
        givenTrained(release.resolve("other"), afterTheJars);

        assertThat(run("dev")).contains(TRAINS).doesNotContain(CACHED);
    }

    @Test
    void skipsTheTrainingWhenTold() throws Exception {
        environment.put("CARAVAN_NO_TRAINING", "1");

        assertThat(run("dev")).contains(RUNS).doesNotContain(TRAINS);
    }

    @Test
    void saysNothingIfTheCachesCannotBeWritten() throws Exception {
        write("aot", "not a directory");

        assertThat(run("dev")).hasLineCount(1).contains(RUNS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xshare:off", "-XX:SharedArchiveFile=own.jsa", "-Xmx1g -XX:AOTMode=off"})
    void leavesTheCacheOutWhereTheJvmWouldRefuseBoth(String options) throws Exception {
        givenTrained(jdk, afterTheJars);
        environment.put("CARAVAN_JAVA_OPTS", options);

        assertThat(run("dev")).contains(options).doesNotContain(TRAINS, CACHED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--help", "--split", "--nodes=-1", "--unknown", "missing.nomad.hcl"})
    void doesNotTrainBeforeHelpARefusalOrASplitCluster(String flag) {
        assertThat(TrainingMain.portToTrainFor(List.of("--port=5000"))).hasValue(5000);
        assertThat(TrainingMain.portToTrainFor(List.of("--port=5000", flag))).isEmpty();
    }

    private void givenTrained(Path with, Instant when) throws IOException {
        write("aot/dev-cluster.aot", "");
        write("aot/node-agent-service.aot", "");
        Files.setLastModifiedTime(write("aot/trained", release + "/lib " + with), FileTime.from(when));
    }

    private Path write(String name, String text) throws IOException {
        Path file = release.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private String run(String command) throws IOException, InterruptedException {
        var builder = new ProcessBuilder("bash", release.resolve("caravan").toString(), command);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("JAVA_HOME", jdk.toString());
        builder.environment().putAll(environment);
        Process launcher = builder.redirectErrorStream(true).start();
        String output = new String(launcher.getInputStream().readAllBytes(), UTF_8);
        assertThat(launcher.waitFor()).as(output).isZero();
        return output;
    }
}
