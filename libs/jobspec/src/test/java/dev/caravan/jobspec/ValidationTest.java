package dev.caravan.jobspec;

import static dev.caravan.jobspec.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Fixtures;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Tables;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidationTest {
    private static JobSpec.Reading read(String level, String settings) {
        return JobSpec.read(spec(
                level.equals("job") ? settings : "",
                level.equals("group") ? settings : "",
                level.equals("task") ? settings : ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            job   | 'ID': 'bad name'                                              | contains a space
            job   | 'ID': 'nul\\u0000'                                            | job ID contains a null
            job   | 'ID': 'a/../b'                                                | URL
            job   | 'ID': ''                                                      | missing job ID
            job   | 'Type': '_core'                                               | invalid job type
            job   | 'Priority': 101                                               | priority
            job   | 'Priority': 'high'                                            | Job.Priority must be a whole number
            job   | 'Priority': 1, 'priority': 2                                  | given twice
            job   | 'TaskGroups': []                                              | missing job task groups
            job   | 'Multiregion': {'Regions': [{'Name': 'west'}]}                | multiregion
            job   | 'Periodic': {'Spec': '@daily'}                                | can be periodic
            job   | 'Type': 'batch', 'Periodic': {'Spec': 'often'}                | invalid cron spec
            job   | 'Type': 'batch', 'Periodic': {'Spec': '61 * * * *'}           | invalid cron spec
            job   | 'Type': 'batch', 'Periodic': {'Spec': '@daily', 'TimeZone': 'Moon/Base'} | time zone
            job   | 'Type': 'batch', 'Periodic': {'Spec': '0 0 1-31W * *'}        | W follows one day
            job   | 'Type': 'batch', 'Update': {'MaxParallel': 2}                 | does not allow an update block
            job   | 'Type': 'batch', 'ParameterizedJob': {'Payload': 'maybe'}     | payload requirement
            job   | 'Type': 'system', 'Spreads': [{'Attribute': '${meta.a}'}]     | spread block
            job   | 'Type': 'batch', 'ParameterizedJob': {}, 'Meta': {'caravan.max_concurrent': '0'} | at least 1
            job   | 'Constraints': [{'LTarget': 'a', 'Operand': 'like'}]          | constraint 1: invalid operator
            job   | 'Constraints': [{'LTarget': '${a}', 'Operand': 'is_set'}]     | unsupported attribute
            job   | 'Constraints': [{'LTarget': 'a', 'Operand': 'regexp', 'RTarget': '(r'}] | invalid regular expression
            job   | 'Constraints': [{'LTarget': 'a', 'Operand': 'regexp', 'RTarget': '(([(]{999}){999}){999}'}] | repeats too much
            job   | 'Constraints': [{'LTarget': 'a', 'Operand': 'version', 'RTarget': 'new'}] | version constraint
            job   | 'Affinities': [{'LTarget': 'a', 'Operand': '=', 'RTarget': 'b', 'Weight': 0}] | weight
            group | 'Count': -1                                                   | group "app": count cannot be negative
            group | 'Count': 2000000000                                           | total count
            group | 'Count': 1e30                                                 | Job.TaskGroups[0].Count
            group | 'Count': 4, 'Scaling': {'Min': 1, 'Max': 3}                   | greater than the maximum
            group | 'Update': {'Canary': 1000000000}                              | total canary count
            job   | 'Type': 'system', 'Update': {'Canary': 101}                   | percentage
            group | 'Update': {'AutoPromote': true}                               | canary
            group | 'RestartPolicy': {'Attempts': 999}                            | cannot restart 999 times
            group | 'ReschedulePolicy': {'Attempts': 3}                           | ambiguous
            group | 'ReschedulePolicy': {'Attempts': 20, 'Interval': 60000000000, 'Unlimited': false} | cannot make 20 attempts
            group | 'Disconnect': {'LostAfter': 1, 'StopOnClientAfter': 1}        | not both
            group | 'Networks': [{'DynamicPorts': [{'Label': 'a'}, {'Label': 'a'}]}] | duplicate port label "a"
            group | 'Networks': [{'ReservedPorts': [{'Label': 'a', 'Value': 70000}]}] | 65535
            group | 'Services': [{'Connect': {'SidecarService': {}}}]             | Consul Connect
            group | 'Services': [{'Name': 'a_b'}]                                 | RFC 1123
            task  | 'Services': [{'PortLabel': 'http'}]                           | port label "http"
            task  | 'Name': '../x'                                                | slashes
            task  | 'Driver': ''                                                  | missing task driver
            task  | 'Resources': {'MemoryMB': 1}                                  | minimum memory
            task  | 'Resources': {'CPU': 1, 'Cores': 1}                           | cpu or cores
            task  | 'LogConfig': {'MaxFiles': 100}                                | log storage
            task  | 'Lifecycle': {'Hook': 'prestart'}                             | main task
            group | 'Volumes': {'a': {'Source': 'a', 'AccessMode': 'multi-node-multi-writer'}} | access mode
            group | 'Volumes': {'a': {'Source': 'a', 'AccessMode': 'single-node-reader-only'}} | read_only
            task  | 'VolumeMounts': [{'Volume': 'data'}]                          | undefined volume
            task  | 'Templates': [{'EmbeddedTmpl': 'x', 'DestPath': 'a/../../../x'}] | escapes
            task  | 'DispatchPayload': {'File': '../../../x'}                     | escapes
            """)
    void namesTheCause(String level, String settings, String cause) {
        assertThat(read(level, settings).problems()).singleElement().asString().contains(cause);
    }

    @Test
    void reportsEveryProblemAtOnce() {
        JobSpec.Reading reading = JobSpec.read(spec("'Priority': true", "'Count': -1", "'Driver': null"));

        assertThatThrownBy(reading::job).hasMessageContainingAll("3 errors occurred", "Priority", "count", "driver");
    }

    @Test
    void warnsOfAnUnknownKeyOnlyIfItSaysSomethingAndNeverShowsItsValue() {
        JobSpec.Reading reading = read("job", "'ConsulToken': 'secret', 'Owner': '', 'Status': 'running'");

        assertThat(reading.warningText())
                .contains("1 warning", "Job.ConsulToken")
                .doesNotContain("secret");
    }

    @Test
    void keepsAVaultTokenOutOfTheJob() {
        JobSpec.Reading reading = read("job", "'vaulttoken': 'sesame'");

        assertThat(reading.vaultToken()).isEqualTo("sesame");
        assertThat(reading.warnings()).isEmpty();
        assertThat(reading.job().toString()).doesNotContain("sesame");
    }

    @Test
    void refusesAJobThatIsTooLargeOrTooDeep() {
        assertThatThrownBy(() -> read("task", "'Env': {'A': '" + "x".repeat(Limits.JOB_SIZE) + "'}"))
                .hasMessageContaining("too large");
        assertThatThrownBy(() -> read("task", "'Config': {'a': " + "[".repeat(40) + "]".repeat(40) + "}"))
                .hasMessageContaining("nested");
    }

    @Test
    void refusesWhatDefaultsWouldMakeHugeBeforeFillingThemIn() {
        assertThatThrownBy(() -> read("task", "'Templates': [" + "null,".repeat(100_000) + "{}]"))
                .hasMessageContaining("too large");
        assertThatThrownBy(() -> read("job", "'TaskGroups': [" + "{},".repeat(Limits.GROUPS) + "{}]"))
                .hasMessageContaining("the limit is 1000");
        assertThatThrownBy(() -> read("group", "'Tasks': [" + "{},".repeat(Limits.TASKS_IN_GROUP) + "{}]"))
                .hasMessageContaining("the limit is 256");
        assertThatThrownBy(() -> read("job", "'ID': '" + "x".repeat(256) + "'"))
                .hasMessageContaining("Job.ID is too long");
    }

    @Test
    void refusesWhatWouldStallASchedulerOrADiff() {
        String regexp = "{'LTarget': 'a', 'Operand': 'regexp', 'RTarget': 'r%d'}";
        assertThatThrownBy(() -> read("job", "'Constraints': " + many(101, regexp)))
                .hasMessageContaining("regular expressions");
        assertThatThrownBy(() -> read("job", "'Spreads': " + many(4001, "{'Weight': %d}")))
                .hasMessageContaining("spreads than the limit");
        assertThatThrownBy(() -> read("job", "'Constraints': [{'LTarget': '" + "a".repeat(1025) + "'}]"))
                .hasMessageContaining("LTarget is too long");
        assertThatThrownBy(() -> read("task", "'Config': {'" + "k".repeat(40_000) + "': " + many(200, "%d") + "}"))
                .hasMessageContaining("too large");
        assertThat(read("group", "'Networks': [{'DynamicPorts': " + many(1025, "{'Label': 'p%d'}") + "}]")
                        .problems())
                .singleElement()
                .asString()
                .contains("1025 ports");
    }

    private static List<String> many(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).toList();
    }

    @Test
    void admitsAJobOnlyWhereItsNamespaceAndPoolAllow() {
        Namespace.Capabilities noExec = new Namespace.Capabilities(List.of(), List.of("exec"), List.of(), List.of());
        ClusterState state = Fixtures.stateWith(
                ClusterState.EMPTY, Tables.NAMESPACES, new Namespace("default", "", Map.of(), noExec, 0, 0));
        state = Fixtures.stateWith(state, Tables.JOBS, Fixtures.aBatch("web", 1));

        assertThat(JobSpec.problemText(Admission.problems(state, Specs.job("", "", ""))))
                .contains("3 errors", "driver \"exec\" is not allowed", "node pool \"default\"", "type from \"batch\"");
    }
}
