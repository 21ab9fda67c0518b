package dev.caravan.bench;

/** The jobs that workloads submit. */
final class Jobs {
    static final int CPU = 50;

    private Jobs() {}

    static String id(long number) {
        return "bench-" + number;
    }

    /** The request that registers a batch job. Each revision is a new version of it. */
    static String batch(long number, int count, long revision) {
        return """
        {"Job": {"ID": "%s", "Type": "batch", "Datacenters": ["dc1"], "Meta": {"revision": "%s"},
          "TaskGroups": [{"Name": "app", "Count": %s, "Tasks": [{"Name": "main", "Driver": "raw_exec",
            "Config": {"command": "/bin/true"}, "Resources": {"CPU": %s, "MemoryMB": 64}}]}]}}""".formatted(id(number), revision, count, CPU);
    }
}
