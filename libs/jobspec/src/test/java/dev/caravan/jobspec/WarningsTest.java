package dev.caravan.jobspec;

import static dev.caravan.jobspec.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Fixtures;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Tables;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarningsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'Services': [{'Cluster': 'east'}]                 | ``                                   | a service's cluster
            'Update': {'Stagger': 1}                          | ``                                   | stagger
            'Networks': [{'Mode': 'cni/mesh'}]                | ``                                   | network modes
            'Networks': [{'CNI': {'Args': {'a': 'b'}}}]       | ``                                   | Networks[0].CNI
            'Spreads': [{'Attribute': '${rack}'}]             | ``                                   | unsupported attribute
            'Spreads': [{'Attribute': '${node.datacentre}'}]  | ``                                   | ${node.datacenter}
            'Constraints': [{'LTarget': '${device.model}', 'Operand': 'is_set'}] | ``                | device block
            'Services': [{'PortLabel': 'http'}]               | ``                                   | port label "http"
            'Networks': [{'Hostname': 'shop'}]                | ``                                   | outside a container
            'Networks': [{'DNS': {'Servers': ['10.0.0.2']}}]  | 'Driver': 'raw_exec'                 | dns under raw_exec
            'Volumes': {'v': {'Source': 'v'}} | 'Driver': 'raw_exec', 'VolumeMounts': [{'Volume': 'v'}] | NOMAD_VOLUME_
            'Volumes': {'v': {'Source': 'v', 'MountOptions': {'FSType': 'xfs'}}} | ``                | on a host volume
            'Services': [{'Provider': 'nomad', 'Weights': {'Passing': 5}}] | ``                      | only Consul
            'Services': [{'Provider': 'nomad', 'EnableTagOverride': true}] | ``                      | only Consul
            ``                                                | 'Resources': {'Networks': [{'Mode': 'bridge'}]} | the group's
            ``                                                | 'Identity': {'ServiceName': 'shop'}  | service_name
            ``                                                | 'Vault': {'Cluster': 'second'}       | Vault cluster
            ``                                                | 'Identities': [{'Name': 'a'}]        | without an audience
            ``                                                | 'Resources': {'DiskMB': 10}          | ephemeral_disk
            ``                                                | 'Resources': {'NUMA': {'Affinity': 'require'}} | NUMA
            ``                                                | 'RestartPolicy': {'Attempts': 999}   | cannot restart 999 times
            """)
    void acceptsWhatNomadAcceptsAndSaysWhatWillNotWork(String group, String task, String warning) {
        JobSpec.Reading reading = JobSpec.read(spec("", group, task));

        assertThat(reading.problems()).isEmpty();
        assertThat(reading.warningText()).contains(warning);
    }

    @Test
    void aConsulServiceIsWarnedOfWhileANodeThatMayRunItHasNoConsul() {
        Job job = Specs.job("", "'Services': [{'Name': 'shop'}]", "");
        var equipped = Fixtures.aNode(Fixtures.aProfile("a", 1, 1).withAttributes(Map.of("consul.version", "1")));
        ClusterState all = Fixtures.stateWith(ClusterState.EMPTY, Tables.NODES, equipped);
        ClusterState some = Fixtures.stateWith(all, Tables.NODES, Fixtures.aNode("b"));

        assertThat(Admission.warnings(all, job)).isEmpty();
        assertThat(Admission.warnings(some, job)).singleElement().asString().contains("built-in catalog");
        assertThat(Admission.warnings(some, Specs.job("", "'Services': [{'Name': 'shop', 'Provider': 'nomad'}]", "")))
                .isEmpty();
    }

    @Test
    void anOrdinaryJobGetsNoneEvenWhenItIsReadBackAndSubmittedAgain() {
        Job job = Specs.job("", "", "'Templates': [{'DestPath': 'a', 'EmbeddedTmpl': '{{ key `A` }} {{/* b */}}'}]");

        assertThat(JobSpec.read(Json.API.valueToTree(job)).warnings()).isEmpty();
    }

    @Test
    void blocksThatClientsSendEmptyOrWithTheirDefaultsGetNone() {
        String group = """
                'Networks': [{'DNS': {}}], 'Volumes': {'v': {'Source': 'v', 'MountOptions': {}}},
                'Services': [{'Provider': 'nomad', 'Weights': {}}]
                """;

        assertThat(JobSpec.read(spec("", group, "'Driver': 'raw_exec'")).warnings())
                .isEmpty();
    }
}
