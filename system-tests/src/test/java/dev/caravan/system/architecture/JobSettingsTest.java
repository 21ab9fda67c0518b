package dev.caravan.system.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import dev.caravan.jobspec.JobSpec;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No setting of a job is stored and then forgotten. That code reads one does not prove that it reads it rightly. */
class JobSettingsTest {
    /** These check, copy, compare or print a job, and make nothing happen. */
    private static final Pattern BYSTANDERS = Pattern.compile(
            "dev\\.caravan\\.(cli\\..*|web\\.view\\..*|.*(Checks|Unhonoured|Builder|Revisions)(\\$.*)?)");

    /** What only the API's clients read. */
    private static final Set<String> SHOWN = Set.of(
            "Job.ui",
            "Ui.description",
            "Ui.links",
            "Link.label",
            "Link.url",
            "VersionTag.description",
            "VersionTag.taggedTime",
            "ScalingPolicy.policy");

    /** What is handed down to groups, tasks or checks as the job is read, repeats a label, or has one valid value. */
    private static final Set<String> SETTLED =
            Set.of("Job.update", "TaskGroup.restartPolicy", "Service.onUpdate", "Volume.name", "Periodic.specType");

    private static final Map<String, Use> WARNED_OF = Map.ofEntries(
            Map.entry("Job.consulNamespace", new Use("'ConsulNamespace': 'x',", "", "")),
            Map.entry("TaskGroup.consul", Use.inGroup("'Consul': {'Cluster': 'x'}")),
            Map.entry("Task.consul", Use.inTask("'Consul': {'Cluster': 'x'}")),
            Map.entry("Consul.cluster", Use.inGroup("'Consul': {'Cluster': 'x'}")),
            Map.entry("Consul.namespace", Use.inGroup("'Consul': {'Namespace': 'x'}")),
            Map.entry("Consul.partition", Use.inGroup("'Consul': {'Partition': 'x'}")),
            Map.entry("UpdateStrategy.stagger", Use.inGroup("'Update': {'Stagger': 1}")),
            Map.entry("Network.mbits", Use.inGroup("'Networks': [{'MBits': 1}]")),
            Map.entry("Service.cluster", Use.inGroup("'Services': [{'Cluster': 'x'}]")),
            Map.entry("Service.identity", Use.inGroup("'Services': [{'Identity': {'Audience': ['x']}}]")),
            Map.entry("Check.expose", Use.inGroup("'Services': [{'Checks': [{'Expose': true}]}]")),
            Map.entry("Task.kind", Use.inTask("'Kind': 'x'")),
            Map.entry("Identity.serviceName", Use.inTask("'Identity': {'ServiceName': 'x'}")),
            Map.entry("Resources.diskMb", Use.inTask("'Resources': {'DiskMB': 1}")),
            Map.entry("VolumeMount.selinuxLabel", Use.inTask("'VolumeMounts': [{'SELinuxLabel': 'z'}]")));

    /** More settings for a job, its group and its task. */
    private record Use(String job, String group, String task) {
        static Use inGroup(String setting) {
            return new Use("", setting + ",", "");
        }

        static Use inTask(String setting) {
            return new Use("", "", setting + ",");
        }

        List<String> warnings() {
            String spec =
                    "{%s 'ID': 'a', 'TaskGroups': [{%s 'Name': 'b', 'Tasks': [{%s 'Name': 'c', 'Driver': 'exec'}]}]}"
                            .formatted(job, group, task);
            return JobSpec.read(Json.API.readTree(spec.replace('\'', '"'))).warnings();
        }
    }

    @Test
    void eachIsActedOnShownOrWarnedOf() {
        Set<String> unread = new TreeSet<>();
        settingsOf(Job.class)
                .filter(setting -> !isActedOn(setting))
                .forEach(setting -> unread.add(setting.getDeclaringRecord().getSimpleName() + "." + setting.getName()));

        assertThat(unread)
                .isSubsetOf(Stream.of(SHOWN, SETTLED, WARNED_OF.keySet())
                        .flatMap(Set::stream)
                        .toList());
        assertThat(new Use("", "", "").warnings()).isEmpty();
        WARNED_OF.forEach((setting, use) ->
                assertThat(use.warnings()).as(setting).anyMatch(warning -> warning.contains("does not honour")));
    }

    private static Stream<RecordComponent> settingsOf(Type type) {
        if (type instanceof ParameterizedType generic) {
            return Stream.of(generic.getActualTypeArguments()).flatMap(JobSettingsTest::settingsOf);
        }
        return type instanceof Class<?> block && block.isRecord()
                ? Stream.of(block.getRecordComponents())
                        .flatMap(setting -> Stream.concat(Stream.of(setting), settingsOf(setting.getGenericType())))
                : Stream.empty();
    }

    private static boolean isActedOn(RecordComponent setting) {
        JavaClass block = ShippedClasses.ALL.get(setting.getDeclaringRecord());
        String name = setting.getName();
        Stream<JavaAccess<?>> inOwnMethods = block.getField(name).getAccessesToSelf().stream()
                .filter(access -> !access.getOrigin().isConstructor()
                        && !access.getOrigin().getName().equals(name))
                .map(access -> access);
        return Stream.concat(inOwnMethods, block.getMethod(name).getAccessesToSelf().stream())
                .anyMatch(access ->
                        !BYSTANDERS.matcher(access.getOriginOwner().getName()).matches());
    }
}
