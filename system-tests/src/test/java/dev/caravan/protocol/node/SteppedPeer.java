package dev.caravan.protocol.node;

import dev.caravan.model.command.NodeReport;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.protocol.Codec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** One node's side of the protocol, moved by hand in place of {@link NodeLink}'s threads. */
public final class SteppedPeer {
    private final Peer peer;
    private final String session;

    public SteppedPeer(Join.Applicant applicant, String session, RandomGenerator random) {
        this.peer = new Peer(applicant, false, random, new JobCache());
        this.session = session;
    }

    public Optional<Join.Request> dueJoin(Instant now) {
        return peer.mustJoin(now)
                ? Optional.of(new Join.Request(Codec.FORMAT, session, peer.hasJoined(), List.of(peer.applicant())))
                : Optional.empty();
    }

    public void update(NodeProfile profile) {
        peer.update(profile);
    }

    public void joined(Join.Request request, Join.Answer answer, Instant now) {
        peer.joined(request.nodes().getFirst(), answer, now);
    }

    public List<Sealed> dueMessages(Instant now) {
        List<Sealed> due = new ArrayList<>();
        peer.addDue(now, due);
        return due;
    }

    public Optional<Assignments> hear(Sealed sealed, Instant now) {
        return peer.open(sealed).flatMap(message -> peer.take(message, now));
    }

    public void report(NodeReport.Entry entry) {
        peer.ledger().report(entry);
    }
}
