package dev.caravan.agent;

import dev.caravan.agent.allocation.Allocations;
import dev.caravan.agent.allocation.Collector;
import dev.caravan.agent.allocation.Site;
import dev.caravan.agent.audit.NodeTrail;
import dev.caravan.agent.cluster.Gateway;
import dev.caravan.agent.consul.Consul;
import dev.caravan.agent.consul.ConsulFingerprint;
import dev.caravan.agent.csi.Calls;
import dev.caravan.agent.csi.Csi;
import dev.caravan.agent.docker.DockerDriver;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.environment.TaskEnvironment;
import dev.caravan.agent.host.Background;
import dev.caravan.agent.host.Deadlines;
import dev.caravan.agent.identity.TaskConnector;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.agent.node.Addresses;
import dev.caravan.agent.node.DataDirectory;
import dev.caravan.agent.node.Fingerprint;
import dev.caravan.agent.node.NodeDescription;
import dev.caravan.agent.node.PeerAttributes;
import dev.caravan.agent.process.ExecDriver;
import dev.caravan.agent.process.JavaDriver;
import dev.caravan.agent.process.RawExecDriver;
import dev.caravan.agent.process.Supervisor;
import dev.caravan.agent.service.ConsulSync;
import dev.caravan.agent.service.Discovery;
import dev.caravan.agent.template.Watches;
import dev.caravan.agent.vault.NodeVault;
import dev.caravan.agent.volume.HostVolumes;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.protocol.node.Assignments;
import dev.caravan.protocol.node.Join;
import dev.caravan.protocol.node.JoinClient;
import dev.caravan.protocol.node.NodeKey;
import dev.caravan.protocol.node.NodeLink;
import dev.caravan.transport.Door;
import dev.caravan.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the parts of an agent together, and keeps them going. */
final class Agent implements NodeLink.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration PROBE_EVERY = Duration.ofSeconds(30);
    private static final Duration CHORES_EVERY = Duration.ofSeconds(1);
    private static final Duration LAST_REPORTS = Duration.ofSeconds(2);

    private final AgentCommand options;
    private final DataDirectory data;
    private final String id;
    private final DockerDriver docker;
    private final Transport transport;
    private final JoinClient joining;
    private final Gateway gateway;
    private final NodeDescription node;
    private final Allocations allocations;
    private final HostVolumes volumes;
    private final Calls csiCalls;
    private final TaskConnector taskApi;
    private final Optional<Consul> consul;
    private final Optional<ConsulSync> consulSync;
    private final Optional<NodeVault> vault;
    private final CompletableFuture<NodeLink> link = new CompletableFuture<>();
    private final CompletableFuture<String> refusal = new CompletableFuture<>();

    Agent(AgentCommand options) throws IOException {
        this.options = options;
        transport = options.join.transport();
        List<NodeProfile.Address> addresses = Addresses.of(options.node, options.join.gateway());
        joining = options.join.client(
                transport, options.access.needsAcls(addresses.getFirst().ip()));
        consul = options.consul.client();
        data = DataDirectory.open(options.dataDirectory);
        id = data.identity().id();
        // The rest takes seconds on a busy machine, and the last heartbeat may already be a TTL old.
        // A new node would be refused, and the audit trail would show that as a stranger's attempt.
        if (!data.isFresh()) {
            var starting = new Join.Starting(id, data.identity().secret());
            Background.start("tell the cluster that this node is starting", () -> joining.announce(starting));
        }
        Discovery discovery = options.services.discovery(consul, id);
        consulSync = discovery.consul();
        AgentApplication.requireFree(addresses.getFirst().ip(), options.port);

        Supervisor supervisor = new Supervisor(data.state());
        docker = new DockerDriver(options.docker, id, data.state());
        GroupNetworks networks = new GroupNetworks(options.network, docker);
        gateway = new Gateway(
                options.join.gateway(), () -> key().map(NodeKey::nodeToken).orElse(""), id, transport);
        vault = options.vault.open(gateway, this::key);
        Map<String, Driver> drivers = Stream.of(
                        new RawExecDriver(supervisor, options.rawExec),
                        new ExecDriver(supervisor),
                        new JavaDriver(supervisor),
                        docker)
                .collect(Collectors.toMap(Driver::name, driver -> driver));
        node = new NodeDescription(
                Fingerprint.take(options.node, addresses, data.allocations()).withNetworkModes(networks.modes()),
                drivers.values(),
                data.state());
        if (transport.isSecure()) {
            node.amend(profile -> {
                Map<String, String> attributes = new TreeMap<>(profile.attributes());
                attributes.put(NodeProfile.TLS_ATTRIBUTE, "true");
                return profile.withAttributes(attributes);
            });
        }
        Csi csi = Csi.open(
                data.state(),
                options.csi.pace(),
                gateway,
                this::key,
                plugins -> node.amend(profile -> profile.withCsiPlugins(plugins)));
        taskApi = new TaskConnector(gateway);
        allocations = new Allocations(new Site(
                data,
                node::current,
                drivers,
                networks,
                gateway,
                consul,
                vault,
                new Watches(),
                discovery,
                csi,
                taskApi,
                entry -> link.join().report(id, entry)));
        volumes = new HostVolumes(options.volumes, data.state(), node::amend, allocations::usesHostVolume);
        csiCalls = new Calls(csi, this::key, allocations::stillRuns);
    }

    private Optional<NodeKey> key() {
        return link.isDone() ? link.join().key(id) : Optional.empty();
    }

    /** Runs until the cluster refuses the node, and gives its reason. */
    String run() throws IOException {
        String ip = node.current().addresses().getFirst().ip();

        Door door = options.access.door(transport, ip, node.current().name());
        // The node joins only once it listens, so that whoever sees it ready can reach it.
        int port = AgentApplication.serve(
                ip,
                options.port,
                List.of(
                        transport,
                        door,
                        data,
                        node,
                        allocations,
                        gateway,
                        csiCalls,
                        taskApi,
                        NodeTrail.start(data.state(), gateway)));
        node.amend(profile -> profile.withHttpAddr(TaskEnvironment.address(ip, port)));
        LOG.info(
                "Node {} ({}) listens on {}",
                node.current().name(),
                id,
                node.current().httpAddr());

        consul.ifPresent(
                peer -> PeerAttributes.follow("Consul", new ConsulFingerprint(peer), node, data.state(), PROBE_EVERY));
        vault.ifPresent(peer -> PeerAttributes.follow("Vault", peer::attributes, node, data.state(), PROBE_EVERY));
        allocations.strays().onChange(strays -> node.amend(profile -> profile.withStrays(strays)));
        allocations.restore();
        consulSync.ifPresent(ConsulSync::start);
        node.onChange(profile -> link.join().update(id, profile));
        var self = new Join.Applicant(id, data.identity().secret(), node.current());
        link.complete(NodeLink.start(joining, List.of(self), false, this));
        gateway.linkedBy(link.join());

        Collector collector = new Collector(
                allocations, data.allocations(), options.endedKept, options.diskPercent, options.inodePercent);
        Background.repeat("probe the drivers", PROBE_EVERY, node::probe);
        Background.repeat("tidy the Docker engine", PROBE_EVERY, () -> docker.sweep(allocations::stillRuns));
        Background.repeat("collect ended allocations", CHORES_EVERY, collector::sweep);
        Background.repeat(
                "watch for silence",
                CHORES_EVERY,
                () -> allocations.silentFor(Duration.between(link.join().lastContact(), Instant.now())));
        return refusal.join();
    }

    void leave() {
        if (options.stopTasksOnExit && link.isDone()) {
            allocations.stopAll();
            consulSync.ifPresent(sync -> Background.attempt(
                    "withdraw services from Consul", () -> Deadlines.within(LAST_REPORTS, "Consul", sync::round)));
            Instant deadline = Instant.now().plus(LAST_REPORTS);
            while (link.join().owesReports() && Instant.now().isBefore(deadline)) {
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        }
    }

    @Override
    public void assigned(Assignments news) {
        allocations.apply(news);
        if (news.volumes() != null) {
            volumes.apply(news.volumes().all());
        }
    }

    @Override
    public void joined(String region, boolean acl) {
        gateway.learnOfAcls(acl);
        gateway.joined(region);
        LOG.info("Joined region {}", region);
    }

    @Override
    public void refused(String cause) {
        refusal.complete(cause);
    }
}
