package dev.caravan.agent.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Fixtures;
import dev.caravan.model.node.NodeProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeTest {
    @TempDir
    Path directory;

    @Test
    void aDataDirectoryHasOneAgentAtATimeOneIdentityAndNoLaterFormat() throws IOException {
        DataDirectory.Identity identity;
        try (DataDirectory first = DataDirectory.open(directory)) {
            assertThat(first.isFresh()).isTrue();
            identity = first.identity();
            assertThatThrownBy(() -> DataDirectory.open(directory)).hasMessageStartingWith("Another agent is using");
        }
        try (DataDirectory second = DataDirectory.open(directory)) {
            assertThat(second.isFresh()).isFalse();
            assertThat(second.identity()).isEqualTo(identity);
        }
        Files.writeString(directory.resolve("state/node.json"), "{\"Format\": 2, \"ID\": \"a\", \"Secret\": \"b\"}");
        assertThatThrownBy(() -> DataDirectory.open(directory)).hasMessageContaining("later release");
    }

    @Test
    void metaSetAtRunTimeIsPublishedAndOutlastsTheAgent() throws IOException {
        NodeProfile fingerprint = Fixtures.aProfile("node", 1, 1).withMeta(Map.of("rack", "r1", "zone", "a"));
        NodeDescription node = new NodeDescription(fingerprint, List.of(), directory);
        List<NodeProfile> published = new ArrayList<>();
        node.onChange(published::add);
        Map<String, String> wanted = new HashMap<>(Map.of("tier", "gold"));
        wanted.put("zone", null);
        assertThat(node.changeMeta(wanted).dynamic()).isEqualTo(wanted);
        assertThatThrownBy(() -> node.changeMeta(Map.of("not a key", ""))).hasMessageContaining("not a key");

        Map<String, String> expected = Map.of("rack", "r1", "tier", "gold");
        assertThat(published).extracting(NodeProfile::meta).containsExactly(expected);
        assertThat(new NodeDescription(fingerprint, List.of(), directory)
                        .current()
                        .meta())
                .isEqualTo(expected);
    }

    @Test
    void groupsGpusByModelAndToleratesMeasuresThatACardLacks() {
        List<Gpus.Gpu> gpus = Gpus.parse("""
                GPU-a, 550.54, 15360, 100, 7, 41, Tesla T4
                GPU-b, 550.54, 15360, 0, [N/A], 40, Tesla T4
                GPU-c, 550.54, [N/A], [N/A], 0, 30, Odd, with a comma
                """);
        assertThat(Gpus.groups(gpus))
                .extracting(NodeProfile.DeviceGroup::name)
                .containsExactly("Odd, with a comma", "Tesla T4");
        assertThat(Gpus.groups(gpus).getLast().instances()).hasSize(2);
        assertThat(Gpus.groups(gpus).getLast().attributes()).containsEntry("memory", "15360 MiB");
        assertThat(Gpus.stats(gpus, Fixtures.START)
                        .getLast()
                        .instanceStats()
                        .get("GPU-a")
                        .summary())
                .isEqualTo(new Gpus.Measure(100L, 15360L, "MiB"));
    }
}
