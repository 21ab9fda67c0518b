package dev.caravan.dev;

import dev.caravan.cluster.ClusterKey;
import dev.caravan.transport.PeerName;
import dev.caravan.transport.Transport;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Brings a whole cluster up on one machine. */
final class DevCluster {
    private final DevOptions options;
    private final Teardown teardown;

    DevCluster(DevOptions options, Teardown teardown) {
        this.options = options;
        this.teardown = teardown;
    }

    void start() throws IOException, InterruptedException {
        DataDirectory data = teardown.add(Teardown.Stage.LOCK, DataDirectory.lock(options.dataDir));
        Logs.toFile(data.log("caravan"), options.logLevel.name(), () -> !teardown.hasBegun());
        killLeftovers(data);
        try (Socket publicPort = reservePublicPort()) {
            var ports = new Ports(data, options.port);
            Stores stores = Stores.start(options, data, ports, teardown);
            var settings = new ServiceSettings(options, ports);
            if (options.split) {
                new SplitServices(data, settings, teardown).start(stores.awaitBoth(), publicPort);
            } else {
                new HostedServices(data, settings, teardown).start(stores, publicPort);
            }
        }
        startNodes(data);
        printBanner(data);
        for (Path file : options.jobFiles) {
            runJob(file);
        }
    }

    private void startNodes(DataDirectory data) {
        var key = new ClusterKey(Secrets.of(data).clusterKey());
        try (Transport transport = options.network
                .files(PeerName.Role.SERVER, options.region)
                .map(files -> Transport.secured(files, PeerName.server(options.region)))
                .orElseGet(Transport::plain)) {
            var api = new LocalApi(options.address(), transport, key.serviceToken());
            if (!Patience.await(Duration.ofMinutes(2), api::hasLeader)) {
                throw new StartFailure(
                        "No plan applier became the leader: see the logs in %s.".formatted(data.resolve("logs")));
            }
            new Nodes(data, api, options.network.agentFlags(options.region), key.joinToken(), teardown)
                    .start(options.nodes);
        }
    }

    /** A killed cluster leaves its children running. PostgreSQL and the agents have their own way to be taken over. */
    private static void killLeftovers(DataDirectory data) {
        for (PidFile file : PidFile.all(data)) {
            if (!file.name().equals(Postgres.NAME) && !Nodes.isNode(file)) {
                file.survivor().ifPresent(Processes::kill);
                file.delete();
            }
        }
    }

    private Socket reservePublicPort() {
        try {
            return Ports.reserve(options.port);
        } catch (IOException e) {
            String problem = Ports.isListening(options.port) ? "is already in use" : "cannot be opened";
            throw new StartFailure("Port %d %s: choose another with --port.".formatted(options.port, problem), e);
        }
    }

    private void printBanner(DataDirectory data) {
        System.out.printf("""
                Caravan is ready, with %d %s.

                  export NOMAD_ADDR=%s

                Data and logs are in %s. Press Ctrl-C to stop.
                """, options.nodes, options.nodes == 1 ? "node" : "nodes", options.address(), data.root());
        if (options.network.tlsDirectory != null) {
            System.out.println("TLS is on: set NOMAD_CACERT, NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY.");
        }
        if (options.acl) {
            System.out.println("ACLs are on: set NOMAD_TOKEN. `caravan acl bootstrap` gives the first token, once.");
        }
    }

    /** A job that fails says why, and the cluster stays up to be asked more. */
    private void runJob(Path file) throws IOException, InterruptedException {
        System.out.printf("%nRunning %s%n", file);
        ProcessBuilder command = Processes.launcher(
                        List.of("job", "run", Path.of(".").resolve(file).toString()))
                .inheritIO();
        command.environment().put("NOMAD_ADDR", options.address());
        command.environment().putAll(options.network.commandEnvironment(options.region));
        command.environment().remove("NOMAD_REGION");
        Process run = command.start();
        teardown.<AutoCloseable>add(Teardown.Stage.NODES, run::destroy);
        run.waitFor();
    }
}
