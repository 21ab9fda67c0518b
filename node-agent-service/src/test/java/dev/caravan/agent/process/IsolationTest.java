package dev.caravan.agent.process;

import static dev.caravan.agent.TestNode.shell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.agent.OnTestNode;
import dev.caravan.agent.TestNode;
import dev.caravan.agent.driver.Driver;
import dev.caravan.model.Fixtures;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.protocol.node.Assignments.Assignment;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The {@code exec} and {@code java} drivers, which need root. */
class IsolationTest extends OnTestNode {
    @BeforeEach
    void needsIsolation() {
        Driver.Health health = node.drivers.get("exec").probe();
        assumeTrue(health.healthy(), health.description());
    }

    private static Task isolated(String script) {
        return shell("main", script).withDriver("exec");
    }

    @Test
    void aTaskAndWhatEntersItSeeOnlyTheirOwnAndCannotWriteToTheHost() throws Exception {
        String look = "id -un; ls " + directory + " || echo hidden; touch /usr/mine || echo refused; "
                + "grep -l java /proc/[0-9]*/comm; grep NoNewPrivs /proc/self/status; touch /local/a /alloc/a /secrets/a /tmp/a && echo end";
        String seen = "nobody\nhidden\nrefused\nNoNewPrivs:\t1\nend\n";
        Assignment confined = node.run(isolated(look + " > /dev/stdout; exec sleep 600"));
        assertThat(node.awaitOutput(confined, "end\n")).isEqualTo(seen);
        assertThat(node.exec(confined, false, "", "exec 2>/dev/null; " + look)).isEqualTo("0:" + seen);
        assertThat(node.exec(confined, true, "\n", "read _; stty size")).endsWith("31 97\r\n");
        node.stop(confined);
        assertThat(node.await(confined, ClientStatus.COMPLETE)
                        .taskStates()
                        .get("main")
                        .events())
                .anyMatch(event -> event.displayMessage().equals("Exit Code: 130, Signal: 2"));
    }

    @Test
    void mountsVolumesAndTheGroupsResolver() {
        Task task = isolated(
                        "echo kept > '/a b/file'; cat /ro/file; touch /ro/no || echo refused; grep nameserver /etc/resolv.conf")
                .withVolumeMounts(List.of(
                        new Task.VolumeMount("v", "/a b", false, "", ""),
                        new Task.VolumeMount("v", "ro", true, "", "")));
        Network network =
                Fixtures.blank(Network.class).withDns(new Network.Dns(List.of("192.0.2.1"), List.of(), List.of()));
        Assignment mounting = node.order(node.placed(Fixtures.withGroups(
                TestNode.batch(task),
                group -> group.withNetworks(List.of(network))
                        .withVolumes(Map.of(
                                "v",
                                Fixtures.blank(TaskGroup.Volume.class)
                                        .withType("host")
                                        .withSource("data"))))));
        node.await(mounting, ClientStatus.COMPLETE);
        assertThat(node.output(mounting)).isEqualTo("kept\nrefused\nnameserver 192.0.2.1\n");
        assertThat(directory.resolve("volume/file")).hasContent("kept");
    }

    @Test
    void aGroupWithNoNetworkSharesALoopbackOfItsOwn() {
        assumeTrue(node.networks.modes().contains("none"));
        Network none = Fixtures.blank(Network.class).withMode("none");
        Assignment alone = node.order(node.placed(Fixtures.withGroups(
                TestNode.batch(
                        isolated("grep -c : /proc/net/dev; readlink /proc/self/ns/net"),
                        shell("raw", "readlink /proc/self/ns/net")),
                group -> group.withNetworks(List.of(none)))));
        node.await(alone, ClientStatus.COMPLETE);
        assertThat(node.output(alone))
                .endsWith(node.read(alone, "alloc/logs/raw.stdout.0"))
                .contains("net:[");
    }

    @Test
    void refusesRootAndKillsWhatOutgrowsItsMemory() {
        assertThat(node.failure(node.run(isolated("true").withUser("root")), "Driver Failure"))
                .contains("cannot run as root");
        assertThat(node.failure(node.run(isolated("exec dd if=/dev/zero of=/dev/null bs=256M count=1")), "Terminated"))
                .contains("137", "OOM Killed");
    }

    @Test
    void runsARealJar() throws IOException {
        Path source = Files.writeString(directory.resolve("Hello.java"), """
                public class Hello {
                    public static void main(String[] args) {
                        System.out.println(System.getProperty("greeting") + " " + args[0] + " from " + System.getProperty("user.name"));
                    }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "--release", "11", source.toString()))
                .isZero();
        Manifest manifest =
                new Manifest(new ByteArrayInputStream("Manifest-Version: 1.0\nMain-Class: Hello\n".getBytes(UTF_8)));
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        try (JarOutputStream out = new JarOutputStream(jar, manifest)) {
            out.putNextEntry(new ZipEntry("Hello.class"));
            Files.copy(directory.resolve("Hello.class"), out);
        }
        Task task = Fixtures.aTask("main", 100, 256)
                .withDriver("java")
                .withRestartPolicy(TestNode.NO_RESTARTS)
                .withDispatchPayload(new Task.DispatchPayload("hello.jar"))
                .withConfig(Map.of(
                        "jar_path",
                        "local/hello.jar",
                        "jvm_options",
                        List.of("-Dgreeting=hello"),
                        "args",
                        List.of("${NOMAD_JOB_ID}")));
        Assignment hello = node.order(
                node.placed(TestNode.batch(task).withPayload(Base64.getEncoder().encodeToString(jar.toByteArray()))));
        node.await(hello, ClientStatus.COMPLETE);
        assertThat(node.output(hello)).isEqualTo("hello job from nobody\n");
    }
}
