package dev.caravan.applier.nodes;

import dev.caravan.applier.orders.Publisher;
import dev.caravan.cluster.ControlPlane;
import dev.caravan.cluster.Periodic;
import dev.caravan.model.command.Committer;
import dev.caravan.model.command.Draft;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.StateSource;
import dev.caravan.model.state.Tables;
import dev.caravan.protocol.Codec;
import dev.caravan.protocol.Sender;
import dev.caravan.protocol.Topics;
import dev.caravan.protocol.node.Downlink;
import dev.caravan.protocol.node.Sealed;
import dev.caravan.protocol.node.Uplink;
import dev.caravan.protocol.node.Uplink.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The leader's ear on the nodes: passes their reports on, answers their heartbeats, and marks the silent ones. */
public final class NodeWatch implements AutoCloseable {
    private static final int NODES_A_WRITE = 1000;
    private static final Duration DEAFNESS = Duration.ofSeconds(15);
    private static final int PROBES_TO_TELL = 5;

    private final StateSource states;
    private final Committer commands;
    private final Sender bus;
    private final InstantSource clock;
    private final Publisher publisher;
    private final Consumer<NodeReport> reports;
    private final Heartbeats heartbeats;
    private final UUID term;
    private final AtomicInteger probesUnheard = new AtomicInteger();
    private volatile Instant lastProbeHeard;
    /** Tells this term's probes from an earlier leader's, and cannot be guessed by a node. */
    private final String probeName = UUID.randomUUID().toString();

    private final Set<String> silent = ConcurrentHashMap.newKeySet();
    private final Set<String> returned = ConcurrentHashMap.newKeySet();
    private final List<Runnable> stops = new ArrayList<>();

    /** A watch with no threads, which acts only when told to {@link #probe}, {@link #hear} or {@link #writeStatuses}. */
    public NodeWatch(
            StateSource states,
            Committer commands,
            Sender bus,
            InstantSource clock,
            UUID term,
            NodeSettings settings,
            Publisher publisher,
            Consumer<NodeReport> reports) {
        this.states = states;
        this.commands = commands;
        this.bus = bus;
        this.clock = clock;
        this.term = term;
        this.publisher = publisher;
        this.reports = reports;
        lastProbeHeard = clock.instant();
        heartbeats = new Heartbeats(settings, states.current(), clock.instant());
    }

    public static NodeWatch start(
            ControlPlane cluster, UUID term, NodeSettings settings, Publisher publisher, Consumer<NodeReport> reports) {
        NodeWatch watch = new NodeWatch(
                cluster.replica(),
                cluster.commands(),
                cluster.bus(),
                InstantSource.system(),
                term,
                settings,
                publisher,
                reports);
        watch.stops.add(cluster.bus().subscribe(Topics.NODE_REPORTS, watch::hear)::close);
        watch.stops.add(Periodic.start("node-probe", watch.heartbeats.probeInterval(), watch::probe)::close);
        watch.stops.add(Periodic.start("node-status", Duration.ofMillis(200), watch::writeStatuses)::close);
        return watch;
    }

    /** Counts a join or a heartbeat as a sign of life, and gives the TTL to tell the node. */
    public Duration beat(String nodeId) {
        Duration ttl = heartbeats.beat(nodeId, states.current(), clock.instant());
        silent.remove(nodeId);
        return ttl;
    }

    void allowStart(String nodeId) {
        heartbeats.allowStart(nodeId, clock.instant());
    }

    /** Whether Kafka has long stopped carrying this leader's probes. A process that was only paused sent none. */
    public boolean isCutOff() {
        return probesUnheard.get() >= PROBES_TO_TELL && clock.instant().isAfter(lastProbeHeard.plus(DEAFNESS));
    }

    public void probe() {
        probesUnheard.incrementAndGet();
        bus.send(Topics.NODE_REPORTS, new Sealed(probeName, Codec.encode(clock.instant())));
    }

    public void hear(Sealed sealed) {
        ClusterState state = states.current();
        if (sealed.nodeId().equals(probeName)) {
            probesUnheard.set(0);
            lastProbeHeard = clock.instant();
            silent.addAll(heartbeats.probeHeard(Codec.decode(sealed.box(), Instant.class), state, clock.instant()));
            return;
        }
        state.find(Tables.NODES, sealed.nodeId())
                .ifPresent(node -> publisher
                        .keys()
                        .of(node)
                        .open(sealed, Uplink.class)
                        .ifPresent(message -> {
                            switch (message) {
                                case Uplink.Report report ->
                                    reports.accept(new NodeReport(node.id(), node.session(), report.entries()));
                                case Heartbeat heartbeat -> answer(node, heartbeat, state);
                            }
                        }));
    }

    private void answer(Node node, Heartbeat heartbeat, ClusterState state) {
        Duration ttl = beat(node.id());
        if (node.status() != NodeStatus.READY) {
            returned.add(node.id());
        }
        // A node that is ahead has seen a history that the database has lost. Unanswered, it joins and starts over.
        if (heartbeat.lastIndex() != Heartbeat.DEAF && heartbeat.lastIndex() <= state.index()) {
            long lastNews = heartbeat.routine() ? publisher.lastNewsSent(node.id()) : 0;
            bus.send(
                    Topics.NODE_ORDERS,
                    node.id(),
                    publisher.keys().of(node).seal(new Downlink.Pulse(ttl, term, lastNews)),
                    _ -> {});
            if (!heartbeat.routine()) {
                publisher.checkUpToDate(node.id(), heartbeat.lastIndex());
            }
        }
    }

    public void writeStatuses() {
        ClusterState state = states.current();
        silent.removeIf(id -> state.find(Tables.NODES, id)
                .filter(node -> LivenessRules.whenSilent(state, node) != node.status())
                .isEmpty());
        write(returned, LivenessRules::heard);
        write(silent, LivenessRules::silent);
    }

    private void write(Set<String> waiting, BiConsumer<Draft, List<String>> rule) {
        List<String> some = waiting.stream().limit(NODES_A_WRITE).toList();
        if (!some.isEmpty()) {
            try {
                commands.run(draft -> rule.accept(
                        draft, some.stream().filter(waiting::contains).toList()));
            } finally {
                some.forEach(waiting::remove);
            }
        }
    }

    @Override
    public void close() {
        stops.reversed().forEach(Runnable::run);
    }
}
