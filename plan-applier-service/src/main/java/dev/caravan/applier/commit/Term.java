package dev.caravan.applier.commit;

import dev.caravan.applier.machine.Restoration;
import dev.caravan.applier.machine.StateMachine;
import dev.caravan.applier.nodes.NodeSettings;
import dev.caravan.applier.nodes.NodeWatch;
import dev.caravan.applier.orders.Publisher;
import dev.caravan.cluster.ControlPlane;
import dev.caravan.cluster.Lease;
import dev.caravan.cluster.log.ChangeLog.Snapshot;
import dev.caravan.cluster.log.Committed;
import dev.caravan.cluster.replica.CommandClient;
import dev.caravan.model.Refusal;
import dev.caravan.model.command.Command;
import dev.caravan.model.state.ClusterState;
import dev.caravan.protocol.Codec;
import dev.caravan.protocol.Topics;
import dev.caravan.protocol.log.Answers;
import dev.caravan.protocol.log.Batch;
import dev.caravan.protocol.log.CommandEnvelope;
import dev.caravan.protocol.log.LogRecord;
import dev.caravan.protocol.log.Position;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One spell of leadership. One thread decides commands while another commits what was decided before. Any failure to
 * commit ends the term, and what it had decided since is discarded.
 */
final class Term {
    private static final Logger LOG = LoggerFactory.getLogger(Term.class);

    private final UUID id = UUID.randomUUID();
    private final ControlPlane cluster;
    private final Lease lease;
    private final Quarantine quarantine;
    private final NodeSettings nodeSettings;
    private final Pace pace;
    private final Inbox inbox = new Inbox();
    private final Handover handover = new Handover();
    private final RestoreRequests restores = new RestoreRequests();
    private volatile boolean ended;
    private boolean restored;

    Term(ControlPlane cluster, Lease lease, Quarantine quarantine, NodeSettings nodeSettings, Pace pace) {
        this.pace = pace;
        this.cluster = cluster;
        this.lease = lease;
        this.quarantine = quarantine;
        this.nodeSettings = nodeSettings;
    }

    /** Leads on the calling thread until the term ends, and says when its first commit is done. */
    void run(Consumer<NodeWatch> opened) throws SQLException, InterruptedException {
        cluster.replica().catchUp();
        Snapshot start = cluster.replica().snapshot();
        Decider decider = new Decider(
                start.state(), cluster.log().answersSince(start.state().time().minus(Decider.MEMORY)), quarantine);
        Thread deciding = null;
        try (var _ = cluster.bus().subscribe(Topics.COMMANDS, inbox::offer);
                Publisher publisher = Publisher.start(cluster, start.state());
                NodeWatch nodes = NodeWatch.start(
                        cluster,
                        id,
                        nodeSettings,
                        publisher,
                        report -> submit(report, cluster.replica().current().time()));
                var _ = CommitMeters.ofTerm(inbox, publisher, cluster.replica());
                BatchWriter writer = new BatchWriter(cluster.database(), lease)) {
            if (!cluster.log().head().hasHistory()) {
                writer.backfillHistory(start, publisher.publishedIndex());
            }
            // Senders take this term's first commit as the sign to send again, so it is made only once they can be
            // heard.
            decide(decider, envelope(StateMachine.opening(id), start.state().time()));
            deciding = Thread.ofPlatform().daemon().name("decide").start(() -> decide(decider, publisher));
            Snapshot head = start;
            while (!ended) {
                if (nodes.isCutOff()) {
                    LOG.warn("Cannot hear Kafka, so this term ends and a standby may take over");
                    return;
                }
                RestoreRequests.Request request = restores.take().orElse(null);
                if (request != null) {
                    restore(head, request, writer, publisher);
                    return;
                }
                OpenBatch batch = handover.take(lease.renewal()).orElse(null);
                if (batch == null) {
                    writer.renew(head.position(), head.state().time(), publisher.publishedIndex());
                    continue;
                }
                boolean first = !head.position().term().equals(id);
                long began = System.nanoTime();
                head = commit(head, batch, writer, publisher);
                Duration took = Duration.ofNanos(System.nanoTime() - began);
                if (first) {
                    opened.accept(nodes);
                }
                handover.gather(
                        pace.after(batch.commandIds().size(), batch.rows().size(), took));
            }
        } finally {
            if (deciding != null) {
                deciding.interrupt();
            }
            restores.close();
        }
    }

    /** Has a snapshot committed in place of the state, which ends this term, and gives its index. */
    CompletableFuture<Long> restore(ClusterState snapshot) {
        CompletableFuture<Long> outcome = restores.offer(snapshot);
        submit(StateMachine.NOTHING, cluster.replica().current().time());
        return outcome;
    }

    /** Whether the term has ended by restoring a snapshot, which is no reason to give the lease up. */
    boolean hasRestored() {
        return restored;
    }

    private void restore(Snapshot head, RestoreRequests.Request request, BatchWriter writer, Publisher publisher)
            throws SQLException {
        try {
            Restoration restoration =
                    Restoration.of(head.state(), request.snapshot(), UUID.randomUUID(), Instant.now());
            long index = restoration.after().index();
            writer.restore(restoration.record(head.position()), restoration, publisher.publishedIndex());
            restored = true;
            LOG.warn(
                    "Restored the snapshot of index {} under index {}",
                    request.snapshot().index(),
                    index);
            request.outcome().complete(index);
        } finally {
            request.outcome()
                    .completeExceptionally(
                            Refusal.unavailable(
                                    "the restore's commit failed; either all of it took effect or none, so read before retrying"));
        }
    }

    /** Ends the term after the commit in progress, which is never cancelled. */
    void end() {
        ended = true;
        submit(StateMachine.NOTHING, cluster.replica().current().time());
    }

    private void submit(Command command, Instant commitTime) {
        inbox.offer(envelope(command, commitTime));
    }

    private static CommandEnvelope envelope(Command command, Instant commitTime) {
        Instant now = Collections.max(List.of(Instant.now(), commitTime));
        return new CommandEnvelope(UUID.randomUUID(), now.plus(CommandClient.LIFETIME), command);
    }

    private void decide(Decider decider, Publisher publisher) {
        try {
            while (true) {
                decide(decider, inbox.take(publisher::isBehind));
            }
        } catch (InterruptedException _) {
            LOG.debug("Term {} has ended", id);
        } finally {
            ended = true;
        }
    }

    private void decide(Decider decider, CommandEnvelope envelope) throws InterruptedException {
        Optional<Decider.Decided> decided = decider.decide(envelope, Instant.now());
        if (decided.isPresent()) {
            handover.add(decided.get(), quarantine.mustCommitAlone(envelope.id()));
        }
    }

    private Snapshot commit(Snapshot head, OpenBatch open, BatchWriter writer, Publisher publisher)
            throws SQLException, InterruptedException {
        Snapshot next = new Snapshot(new Position(open.state().index(), id), open.state());
        Batch batch = open.batch();
        Answers answers = open.answers();
        LogRecord record = new LogRecord(head.position(), next.position(), Codec.encode(batch), Codec.encode(answers));
        long start = System.nanoTime();
        try {
            writer.commit(record, open, publisher.publishedIndex());
        } catch (SQLException failure) {
            if (BatchWriter.blamesTheData(failure)) {
                quarantine.rejected(open.commandIds());
            }
            throw failure;
        }
        CommitMeters.committed(
                System.nanoTime() - start,
                next.state().index() - head.state().index(),
                batch.changes().size());
        publisher.publish(record, next.state(), batch.changes());
        cluster.replica().adopt(Committed.of(record, batch), next.state(), answers);
        return next;
    }
}
