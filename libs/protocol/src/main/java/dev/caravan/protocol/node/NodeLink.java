package dev.caravan.protocol.node;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Refusal;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.protocol.Bus;
import dev.caravan.protocol.Codec;
import dev.caravan.protocol.KafkaAccess;
import dev.caravan.protocol.Subscription;
import dev.caravan.protocol.Topics;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one process's nodes in touch with the control plane: joins, heartbeats, joins again when unanswered, passes
 * orders on in order and without gaps, and repeats reports until they are confirmed. Joining has a thread of its own,
 * so that a gateway that hangs cannot hold heartbeats up.
 */
public final class NodeLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeLink.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration JOIN_RETRY = Duration.ofMillis(500);

    /** What a link tells its owner, from its own threads. No method may wait for long. */
    public interface Listener {
        /** Gives news of a node's allocations, one call at a time. */
        void assigned(Assignments news);

        /** Says that nodes were registered, for the first time or again. */
        default void joined(String region, boolean acl) {}

        /** Says that the cluster will not have these nodes, perhaps since a later agent took over. The link has ended. */
        void refused(String cause);
    }

    private final Map<String, Peer> peers = new LinkedHashMap<>();

    /** Those with something new to send. The rest are looked over once a tick. */
    private final Set<Peer> stirred = new LinkedHashSet<>();

    private final JoinClient gateway;
    private final Listener listener;
    private final boolean passive;
    private final String session = "%019d-%s".formatted(System.currentTimeMillis(), UUID.randomUUID());
    private final Semaphore toSend = new Semaphore(0);
    private final Object assigning = new Object();
    private final Thread joining =
            Thread.ofPlatform().daemon().name("node-join").unstarted(this::keepJoined);
    private final Thread sending =
            Thread.ofPlatform().daemon().name("node-send").unstarted(this::keepSending);
    private volatile Instant lastContact = Instant.now();
    private volatile Instant lastHeard = Instant.EPOCH;
    private volatile Duration ttl = Duration.ZERO;
    private volatile boolean closed;
    private volatile @Nullable Bus bus;
    private @Nullable Subscription orders;
    private long nextSweep = System.nanoTime();

    private NodeLink(JoinClient gateway, List<Join.Applicant> nodes, boolean passive, Listener listener) {
        this.gateway = gateway;
        this.passive = passive;
        this.listener = listener;
        RandomGenerator random = new SplittableRandom();
        JobCache jobs = new JobCache();
        nodes.forEach(node -> peers.put(node.id(), new Peer(node, passive, random, jobs)));
    }

    /**
     * Starts joining in the background, and keeps trying for as long as the gateway is away.
     *
     * @param passive only register and heartbeat, and read no orders
     */
    public static NodeLink start(JoinClient gateway, List<Join.Applicant> nodes, boolean passive, Listener listener) {
        NodeLink link = new NodeLink(gateway, nodes, passive, listener);
        link.joining.start();
        link.sending.start();
        return link;
    }

    /** Reports an allocation's whole state, replacing any report on it not yet sent. The link numbers the entry. */
    public synchronized void report(String nodeId, NodeReport.Entry entry) {
        Peer peer = peer(nodeId);
        peer.ledger().report(entry);
        stirred.add(peer);
        toSend.release();
    }

    /** Registers a change to what a node says of itself. */
    public synchronized void update(String nodeId, NodeProfile profile) {
        peer(nodeId).update(profile);
    }

    /** The key of a node's session, once it has joined. */
    public synchronized Optional<NodeKey> key(String nodeId) {
        return peer(nodeId).key();
    }

    /** When the control plane last answered, or else when this link started. */
    public Instant lastContact() {
        return lastContact;
    }

    /** How long a sound link can go without contact: until a heartbeat is due, and then its answer. */
    public Duration longestSilence() {
        return ttl.plus(Peer.patience(ttl));
    }

    /** Whether some report has yet to be confirmed. */
    public synchronized boolean owesReports() {
        return peers.values().stream().anyMatch(peer -> peer.ledger().owesReports());
    }

    private Peer peer(String nodeId) {
        return requireNonNull(peers.get(nodeId), nodeId);
    }

    private void keepJoined() {
        String lastTrouble = "";
        try {
            while (!closed) {
                try {
                    Join.Request request = nextRequest(Instant.now());
                    if (request.nodes().isEmpty()) {
                        Thread.sleep(TICK);
                    } else {
                        join(request);
                        lastTrouble = "";
                    }
                } catch (Refusal refusal) {
                    close();
                    listener.refused(refusal.getMessage());
                } catch (IOException | RuntimeException failure) {
                    if (!closed && !failure.toString().equals(lastTrouble)) {
                        lastTrouble = failure.toString();
                        LOG.warn("Cannot join the cluster yet, and will keep trying: {}", lastTrouble);
                    }
                    Thread.sleep(JOIN_RETRY);
                }
            }
        } catch (InterruptedException _) {
            LOG.debug("The link is closing");
        } finally {
            var _ = Thread.interrupted();
            disconnect();
        }
    }

    private synchronized Join.Request nextRequest(Instant now) {
        List<Peer> due = peers.values().stream()
                .filter(peer -> peer.mustJoin(now))
                .limit(Join.MAX_NODES)
                .toList();
        return new Join.Request(
                Codec.FORMAT,
                session,
                due.stream().allMatch(Peer::hasJoined),
                due.stream().map(Peer::applicant).toList());
    }

    private void join(Join.Request request) throws IOException, InterruptedException {
        Join.Answer answer = gateway.join(request);
        ttl = answer.ttl();
        lastContact = Instant.now();
        // After a silence Kafka may have moved, or been wiped along with the credentials.
        if (bus == null
                || (request.again()
                        && lastHeard.plus(Peer.patience(answer.ttl())).isBefore(lastContact))) {
            connect(answer.kafka());
        }
        synchronized (this) {
            request.nodes().forEach(node -> peer(node.id()).joined(node, answer, Instant.now()));
            nextSweep = System.nanoTime();
        }
        listener.joined(answer.region(), answer.acl());
        toSend.release();
    }

    private void connect(KafkaAccess kafka) {
        disconnect();
        Bus connected = new Bus(kafka);
        bus = connected;
        if (!passive) {
            orders = connected.subscribe(Topics.NODE_ORDERS, Set.copyOf(peers.keySet()), this::hear);
        }
        lastHeard = Instant.now();
    }

    private void disconnect() {
        Bus connected = bus;
        bus = null;
        if (orders != null) {
            orders.close();
        }
        if (connected != null) {
            connected.close();
        }
    }

    private void keepSending() {
        while (!closed) {
            try {
                if (toSend.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                    toSend.drainPermits();
                }
                Bus connected = bus;
                if (connected != null) {
                    send(connected, dueMessages(Instant.now()));
                }
            } catch (InterruptedException _) {
                return;
            } catch (RuntimeException failure) {
                LOG.error("Could not send to the control plane", failure);
            }
        }
    }

    private synchronized List<Sealed> dueMessages(Instant now) {
        List<Sealed> due = new ArrayList<>();
        boolean sweep = System.nanoTime() - nextSweep >= 0;
        if (sweep) {
            nextSweep = System.nanoTime() + TICK.toNanos();
        }
        (sweep ? peers.values() : stirred).forEach(peer -> peer.addDue(now, due));
        stirred.clear();
        return due;
    }

    private static void send(Bus bus, List<Sealed> messages) {
        AtomicBoolean failed = new AtomicBoolean();
        // Each send may wait while Kafka is away. What is dropped here is retried later.
        for (int i = 0; i < messages.size() && !failed.get(); i++) {
            bus.send(Topics.NODE_REPORTS, "", messages.get(i), taken -> failed.compareAndSet(false, !taken));
        }
    }

    private void hear(Sealed sealed) {
        // The reader of an earlier connection may still be delivering its last message.
        synchronized (assigning) {
            take(sealed).ifPresent(listener::assigned);
        }
    }

    private synchronized Optional<Assignments> take(Sealed sealed) {
        Peer peer = peer(sealed.nodeId());
        return peer.open(sealed).flatMap(message -> {
            lastHeard = Instant.now();
            lastContact = lastHeard;
            return peer.take(message, lastHeard);
        });
    }

    @Override
    public void close() {
        closed = true;
        joining.interrupt();
        sending.interrupt();
    }
}
