package dev.caravan.applier.commit;

import dev.caravan.model.state.ClusterState;
import dev.caravan.protocol.log.Answers;
import dev.caravan.protocol.log.Batch;
import dev.caravan.protocol.log.CommandEnvelope;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A term's inbox, decider and handover, moved by hand in place of its threads. */
public final class SteppedDecider {
    /** How far back a new leader looks for replies. */
    public static final Duration MEMORY = Decider.MEMORY;

    /** What one transaction is to commit. */
    public record Taken(Batch batch, Answers answers, ClusterState state) {}

    private final Inbox inbox = new Inbox();
    private final Handover handover = new Handover();
    private final Decider decider;

    public SteppedDecider(ClusterState state, List<Answers.Answer> recent) {
        decider = new Decider(state, recent, new Quarantine());
    }

    public void offer(CommandEnvelope envelope) {
        inbox.offer(envelope);
    }

    public void decideNext(Instant now) throws InterruptedException {
        if (inbox.size() > 0) {
            Optional<Decider.Decided> decided = decider.decide(inbox.take(() -> false), now);
            if (decided.isPresent()) {
                handover.add(decided.get(), false);
            }
        }
    }

    public Optional<Taken> take() throws InterruptedException {
        return handover.take(Duration.ZERO).map(open -> new Taken(open.batch(), open.answers(), open.state()));
    }
}
