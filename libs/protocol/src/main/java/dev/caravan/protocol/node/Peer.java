package dev.caravan.protocol.node;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.command.NodeReport;
import dev.caravan.model.node.NodeProfile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One node's standing with the control plane, with no I/O: when to beat, when to join again, and what to send. */
final class Peer {
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(1);
    private static final Duration MOST_PATIENCE = Duration.ofSeconds(5);

    private final NodeLedger ledger;
    private final boolean passive;
    private final RandomGenerator random;
    private Join.Applicant applicant;
    private Join.@Nullable Applicant registered;
    private @Nullable NodeKey key;
    private String term = "";
    private @Nullable UUID answeredBy;
    private boolean amended;
    private boolean missedAnOrder;
    private boolean registrationInDoubt;
    private Duration ttl = MOST_PATIENCE;
    private Instant nextBeat = Instant.MAX;
    private Instant answerDue = Instant.MAX;

    Peer(Join.Applicant applicant, boolean passive, RandomGenerator random, JobCache jobs) {
        this.applicant = applicant;
        this.passive = passive;
        this.random = random;
        this.ledger = new NodeLedger(applicant.id(), jobs);
    }

    /** How long to wait for the answer to a heartbeat. */
    static Duration patience(Duration ttl) {
        return Duration.ofMillis(Math.clamp(ttl.toMillis() / 2, LEAST_PATIENCE.toMillis(), MOST_PATIENCE.toMillis()));
    }

    NodeLedger ledger() {
        return ledger;
    }

    Join.Applicant applicant() {
        return applicant;
    }

    void update(NodeProfile profile) {
        applicant = new Join.Applicant(applicant.id(), applicant.secret(), profile);
    }

    boolean hasJoined() {
        return registered != null;
    }

    boolean mustJoin(Instant now) {
        return !applicant.equals(registered) || registrationInDoubt || now.isAfter(answerDue);
    }

    void joined(Join.Applicant as, Join.Answer answer, Instant now) {
        amended |= registered != null && !registered.equals(as);
        registrationInDoubt = false;
        registered = as;
        key = new NodeKey(as.id(), requireNonNull(answer.keys().get(as.id())));
        ttl = answer.ttl();
        term = "";
        ledger.startOver();
        nextBeat = passive ? beatAfter(now) : now;
        answerDue = Instant.MAX;
    }

    /** The heartbeat and the reports that are due. */
    void addDue(Instant now, List<Sealed> due) {
        if (key == null) {
            return;
        }
        if (!now.isBefore(nextBeat)) {
            long lastIndex = passive ? Uplink.Heartbeat.DEAF : ledger.lastIndex();
            due.add(key.seal(new Uplink.Heartbeat(lastIndex, lastIndex >= 0 && !missedAnOrder)));
            missedAnOrder = false;
            nextBeat = beatAfter(now);
            if (!passive && answerDue.equals(Instant.MAX)) {
                answerDue = now.plus(patience(ttl));
            }
        }
        if (ledger.owesReports()) {
            List<NodeReport.Entry> entries = ledger.dueReports(now);
            if (!entries.isEmpty()) {
                due.add(key.seal(new Uplink.Report(entries)));
            }
        }
    }

    Optional<NodeKey> key() {
        return Optional.ofNullable(key);
    }

    Optional<Downlink> open(Sealed sealed) {
        return key == null ? Optional.empty() : key.open(sealed, Downlink.class);
    }

    Optional<Assignments> take(Downlink message, Instant now) {
        return switch (message) {
            case Downlink.Pulse pulse -> {
                ttl = pulse.ttl();
                answerDue = Instant.MAX;
                // A new leader may have a history in which the indexes that this node knows mean something else.
                if (!term.isEmpty() && !term.equals(pulse.term().toString())) {
                    ledger.startOver();
                    nextBeat = now;
                }
                term = pulse.term().toString();
                if (pulse.lastNews() > Math.max(0, ledger.lastIndex())) {
                    askForWholeSet(now);
                }
                // That history may also lack a change of profile. A lost first join shows as unanswered heartbeats.
                registrationInDoubt |= amended && !pulse.term().equals(answeredBy);
                answeredBy = pulse.term();
                yield Optional.empty();
            }
            case Downlink.Order order -> {
                String itsTerm = order.lineage().term();
                if (term.isEmpty()) {
                    term = itsTerm;
                }
                // Only the answer to a heartbeat says whether that term is the later one.
                boolean ofAnotherTerm = !itsTerm.isEmpty() && !itsTerm.equals(term);
                if (ofAnotherTerm || ledger.revealsGap(order)) {
                    askForWholeSet(now);
                }
                yield ofAnotherTerm ? Optional.empty() : ledger.take(order);
            }
        };
    }

    private void askForWholeSet(Instant now) {
        missedAnOrder = true;
        nextBeat = now;
    }

    private Instant beatAfter(Instant now) {
        long half = Math.max(1, ttl.toMillis() / 2);
        return now.plusMillis(half + random.nextLong(half));
    }
}
