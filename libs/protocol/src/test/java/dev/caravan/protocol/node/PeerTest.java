package dev.caravan.protocol.node;

import static dev.caravan.model.Fixtures.START;
import static dev.caravan.model.Fixtures.aProfile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.state.Lineage;
import dev.caravan.protocol.KafkaAccess;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PeerTest {
    private static final Duration TTL = Duration.ofSeconds(10);
    private static final UUID TERM = new UUID(1, 1);

    private final Join.Applicant oasis = new Join.Applicant("oasis", "secret", aProfile("oasis", 1, 1));
    private final NodeKey key = new NodeKey("oasis", new byte[32]);
    private final Peer peer = new Peer(oasis, false, new SplittableRandom(1), new JobCache());

    @BeforeEach
    void joinAndTakeAWholeSet() {
        peer.joined(
                oasis,
                new Join.Answer("global", false, new KafkaAccess("", "", ""), TTL, Map.of("oasis", new byte[32])),
                START);
        assertThat(sentAt(START)).containsExactly(new Uplink.Heartbeat(Uplink.Heartbeat.NOTHING_YET));
        peer.take(new Downlink.Pulse(TTL, TERM), START);
        peer.take(new Downlink.Order(105, 0, true, List.of(), List.of(), List.of(), 1, Lineage.NONE), START);
    }

    @Test
    void beatsInTheSecondHalfOfItsTtl() {
        assertThat(sentAt(START.plusMillis(4999))).isEmpty();
        assertThat(sentAt(START.plus(TTL))).containsExactly(new Uplink.Heartbeat(105, true));
    }

    @Test
    void asksForItsWholeSetOnlyOnceAPulseHasOvertakenAnOrder() {
        peer.take(new Downlink.Pulse(TTL, TERM, 105), START);
        assertThat(sentAt(START)).isEmpty();

        peer.take(new Downlink.Pulse(TTL, TERM, 106), START);

        assertThat(sentAt(START)).containsExactly(new Uplink.Heartbeat(105, false));
        assertThat(sentAt(START.plus(TTL))).containsExactly(new Uplink.Heartbeat(105, true));
    }

    @Test
    void joinsAgainWhileUnansweredAndKeepsBeatingMeanwhile() {
        sentAt(START.plusSeconds(10));
        assertThat(peer.mustJoin(START.plusSeconds(15))).isFalse();
        assertThat(peer.mustJoin(START.plusSeconds(16))).isTrue();
        assertThat(sentAt(START.plusSeconds(20))).hasSize(1);

        peer.take(new Downlink.Pulse(TTL, TERM), START.plusSeconds(20));

        assertThat(peer.mustJoin(START.plusSeconds(21))).isFalse();
    }

    @Test
    void asksANewLeaderForItsWholeSet() {
        peer.take(new Downlink.Pulse(TTL, new UUID(2, 2)), START);

        assertThat(sentAt(START)).containsExactly(new Uplink.Heartbeat(Uplink.Heartbeat.NOTHING_YET));
    }

    @Test
    void takesNoOrderOfAnotherTermUntilAPulseConfirmsIt() {
        UUID next = new UUID(2, 2);

        assertThat(peer.take(order(next, 110, false), START)).isEmpty();
        assertThat(peer.take(order(next, 110, true), START)).isEmpty();
        assertThat(sentAt(START)).containsExactly(new Uplink.Heartbeat(105));

        peer.take(new Downlink.Pulse(TTL, next), START);

        assertThat(peer.take(order(TERM, 200, true), START)).isEmpty();
        assertThat(peer.take(order(next, 110, true), START)).isPresent();
    }

    @Test
    void noticesANewTermEvenIfItNeverHadAPulseOfTheLast() {
        peer.joined(
                oasis,
                new Join.Answer("global", false, new KafkaAccess("", "", ""), TTL, Map.of("oasis", new byte[32])),
                START);
        assertThat(peer.take(order(TERM, 105, true), START)).isPresent();

        peer.take(new Downlink.Pulse(TTL, new UUID(2, 2)), START);

        assertThat(sentAt(START)).containsExactly(new Uplink.Heartbeat(Uplink.Heartbeat.NOTHING_YET));
    }

    @Test
    void registersAChangedProfileAgainWithEachNewLeader() {
        Join.Answer answer =
                new Join.Answer("global", false, new KafkaAccess("", "", ""), TTL, Map.of("oasis", new byte[32]));
        peer.take(new Downlink.Pulse(TTL, new UUID(2, 2)), START);
        assertThat(peer.mustJoin(START)).isFalse();
        peer.update(aProfile("oasis", 2, 2));
        peer.joined(peer.applicant(), answer, START);

        peer.take(new Downlink.Pulse(TTL, new UUID(3, 3)), START);
        assertThat(peer.mustJoin(START)).isTrue();

        peer.joined(peer.applicant(), answer, START);
        peer.take(new Downlink.Pulse(TTL, new UUID(3, 3)), START);
        assertThat(peer.mustJoin(START)).isFalse();
    }

    private static Downlink.Order order(UUID term, long index, boolean whole) {
        return new Downlink.Order(
                index, 0, whole, List.of(), List.of(), List.of(), 1, Lineage.opening(term.toString()));
    }

    private List<Uplink> sentAt(Instant now) {
        List<Sealed> due = new ArrayList<>();
        peer.addDue(now, due);
        return due.stream()
                .map(message -> key.open(message, Uplink.class).orElseThrow())
                .toList();
    }
}
