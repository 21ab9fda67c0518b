package dev.caravan.jobspec;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Warns of settings that are valid and stored, but that no part of Caravan acts on. The manual lists them too. */
final class Unhonoured {
    private static final String ONE_CONSUL = "it uses the defaults of the node's Consul agent";

    private Unhonoured() {}

    static void report(Job job, Findings findings) {
        warnIf(!job.consulNamespace().isEmpty(), "ConsulNamespace", ONE_CONSUL, findings);
        for (TaskGroup group : job.taskGroups()) {
            group(group, findings.in("group", group.name()));
        }
    }

    private static void group(TaskGroup group, Findings findings) {
        shared(group.services(), group.consul(), group.networks(), findings);
        warnIf(
                group.update() != null && !group.update().stagger().equals(JobDefaults.USUAL_UPDATE.stagger()),
                "stagger",
                "min_healthy_time sets the pace of an update",
                findings);
        warnIf(
                group.networks().stream()
                                .anyMatch(network -> !network.hostname().isEmpty())
                        && group.tasks().stream()
                                .noneMatch(task -> task.driver().equals("docker")),
                "a hostname outside a container",
                "the tasks keep the node's",
                findings);
        group.volumes()
                .forEach((name, volume) -> warnIf(
                        volume.type().equals("host") && isSet(volume.mountOptions()),
                        "mount_options on a host volume",
                        "it is mounted as it is on the node",
                        findings.in("volume", name)));
        for (Task task : group.tasks()) {
            Findings inTask = findings.in("task", task.name());
            task(task, inTask);
            if (task.driver().equals("raw_exec")) {
                unisolated(group, task, inTask);
            }
        }
    }

    private static void unisolated(TaskGroup group, Task task, Findings findings) {
        warnIf(
                group.networks().stream().anyMatch(network -> isSet(network.dns())),
                "dns under raw_exec",
                "the task uses the node's resolver",
                findings);
        warnIf(
                !task.volumeMounts().isEmpty(),
                "volume_mount under raw_exec",
                "the task will fail. Remove it, and use the path in NOMAD_VOLUME_<label>",
                findings);
    }

    private static void task(Task task, Findings findings) {
        shared(task.services(), task.consul(), task.resources().networks(), findings);
        warnIf(
                task.vault() != null && !isDefault(task.vault().cluster()),
                "a Vault cluster",
                "it uses the node's one Vault",
                findings);
        warnIf(!task.kind().isEmpty(), "kind", "it runs as an ordinary task", findings);
        warnIf(task.resources().diskMb() != 0, "a task's disk", "use the group's ephemeral_disk", findings);
        warnIf(
                task.resources().networks().stream()
                        .anyMatch(network -> !List.of("", "host").contains(network.mode())
                                || !network.hostname().isEmpty()
                                || isSet(network.dns())),
                "mode, hostname or dns in a task's network",
                "set them in the group's",
                findings);
        warnIf(
                Stream.concat(Stream.ofNullable(task.identity()), task.identities().stream())
                        .anyMatch(identity -> !identity.serviceName().isEmpty()),
                "an identity's service_name",
                "the token names no service",
                findings);
        for (Task.VolumeMount mount : task.volumeMounts()) {
            warnIf(!mount.selinuxLabel().isEmpty(), "selinux_label", "the volume is not relabelled", findings);
        }
    }

    private static void shared(
            List<Service> services, TaskGroup.@Nullable Consul consul, List<Network> networks, Findings findings) {
        services.forEach(service -> service(service, findings.in("service", service.name())));
        warnIf(
                consul != null
                        && !(isDefault(consul.namespace())
                                && isDefault(consul.cluster())
                                && isDefault(consul.partition())),
                "a Consul namespace, partition or cluster",
                ONE_CONSUL,
                findings);
        for (Network network : networks) {
            warnIf(network.mbits() != 0, "mbits", "bandwidth is not reserved", findings);
            warnIf(
                    !List.of("", "host", "bridge", "none").contains(network.mode()),
                    "network modes other than host, bridge and none",
                    "the group cannot be placed",
                    findings);
        }
    }

    private static void service(Service service, Findings findings) {
        warnIf(!isDefault(service.cluster()), "a service's cluster", ONE_CONSUL, findings);
        warnIf(service.identity() != null, "a service's identity", "the agent's own token is used", findings);
        warnIf(service.addressMode().equals("alloc_ipv6"), "alloc_ipv6", "the group's IPv4 address is used", findings);
        warnIf(
                service.provider().equals("nomad") && needsConsul(service),
                "weights, tagged_addresses, enable_tag_override, kind, initial_status or notes in its own catalog",
                "only Consul has them",
                findings);
        for (Service.Check check : service.checks()) {
            warnIf(check.expose(), "a check's expose", "there is no proxy to expose it through", findings);
            warnIf(
                    check.addressMode().equals("alloc_ipv6"),
                    "alloc_ipv6",
                    "the group's IPv4 address is used",
                    findings);
        }
    }

    private static boolean needsConsul(Service service) {
        return (service.weights() != null && !service.weights().equals(new Service.Weights(1, 1)))
                || !service.taggedAddresses().isEmpty()
                || service.enableTagOverride()
                || !service.kind().isEmpty()
                || service.checks().stream().anyMatch(check -> !(check.initialStatus() + check.notes()).isEmpty());
    }

    private static boolean isSet(@Nullable Record block) {
        return block != null && !JobSpec.saysNothing(Json.API.valueToTree(block));
    }

    private static boolean isDefault(String name) {
        return name.isEmpty() || name.equals("default");
    }

    private static void warnIf(boolean used, String setting, String consequence, Findings findings) {
        if (used) {
            findings.warn("Caravan does not honour " + setting + ": " + consequence);
        }
    }
}
