package dev.caravan.web;

import dev.caravan.model.Refusal;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The routes of Nomad's that Caravan leaves out, each with its reason. Every port refuses them alike. */
enum Unsupported {
    QUOTAS("quotas?(/.*)?|quota-usages", "Caravan has no quotas, which are part of Nomad Enterprise"),
    SENTINEL("sentinel/.*", "Caravan has no Sentinel policies, which are part of Nomad Enterprise"),
    RECOMMENDATIONS(
            "recommendations?(/.*)?", "Caravan makes no sizing recommendations, which are part of Nomad Enterprise"),
    LICENSE("operator/(license|utilization)", "Caravan needs no licence key, and so reports no utilization for one"),
    PAUSE(
            "client/allocation/[^/]+/pause",
            "Caravan has no task schedules to pause, which are part of Nomad Enterprise; stop or scale the job"),
    VAULT_MIGRATION(
            "operator/upgrade-check/.*",
            "Caravan has no migration to check: a vault block works with a workload identity or with policies"),
    NODE_IDENTITY(
            "client/identity(/renew)?",
            "a Caravan node has no identity token to read or renew: it gets a new key whenever it joins"),
    INTRODUCTION(
            "acl/identity/client-introduction-token",
            "Caravan has no introduction tokens: start the agent with --token-file,"
                    + " and an ACL token that has node { policy = \"write\" }"),
    SERVER_LIST("agent/servers", "a Caravan agent keeps no list of servers: it uses the gateway that --join names"),
    LOG_EXPORT(
            "agent/monitor/export",
            "Caravan does not export past logs: read them where the process writes them, or follow with `monitor`"),
    PROFILES("agent/pprof/.*", "Caravan runs on a JVM, and has no Go profiles: use jcmd or JFR on the process"),
    HOST("agent/host", "Caravan does not hand out a machine's environment: see `node status -verbose -stats`");

    private final Pattern paths;
    private final String reason;

    Unsupported(String paths, String reason) {
        this.paths = Pattern.compile("/v1/(?:" + paths + ")");
        this.reason = reason;
    }

    static Optional<Refusal> refusalOf(String rawPath) {
        return Stream.of(values())
                .filter(feature -> feature.paths.matcher(rawPath).matches())
                .findFirst()
                .map(feature -> new Refusal(Refusal.Kind.NOT_IMPLEMENTED, feature.reason));
    }
}
