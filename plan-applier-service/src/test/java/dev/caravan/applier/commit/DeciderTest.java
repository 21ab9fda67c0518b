package dev.caravan.applier.commit;

import static dev.caravan.model.Fixtures.START;
import static dev.caravan.model.Fixtures.aService;
import static dev.caravan.model.audit.Entries.anEntry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.applier.commit.Decider.Decided;
import dev.caravan.applier.machine.Bench;
import dev.caravan.applier.machine.StateMachine;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.audit.AuditEntry;
import dev.caravan.model.command.Command;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.command.Reply;
import dev.caravan.model.command.Reply.Outcome;
import dev.caravan.model.state.Commit;
import dev.caravan.model.state.Tables;
import dev.caravan.protocol.log.CommandEnvelope;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeciderTest {
    private final Bench bench = new Bench();
    private final Quarantine quarantine = new Quarantine();
    private final Decider decider = new Decider(bench.state, List.of(), quarantine);
    private final CommandEnvelope register = new CommandEnvelope(
            bench.ids.nextUuid(),
            START.plusSeconds(30),
            bench.draft(draft -> draft.put(Tables.JOBS, aService("web", 1))));

    @Test
    void aRepeatGetsTheFirstReplyEvenFromTheNextLeader() {
        Decided first = decider.decide(register, START).orElseThrow();
        Decider next = new Decider(first.decision().state(), List.of(first.answer()), quarantine);

        for (Decider leader : List.of(decider, next)) {
            Decided repeat = leader.decide(register, START.plusSeconds(5)).orElseThrow();
            assertThat(repeat.answer().reply()).isEqualTo(new Reply(Outcome.COMMITTED, 2, ""));
            assertThat(repeat.decision().changes()).isEmpty();
        }
    }

    @Test
    void aWriteIsAuditedOnceAndOnlyIfItCommits() {
        AuditEntry audit = anEntry(1, AuditEntry.Outcome.DONE, "", Instant.EPOCH);
        var write = new CommandEnvelope(register.id(), register.deadline(), register.command(), audit);
        var stale = new CommandEnvelope(bench.ids.nextUuid(), register.deadline(), register.command(), audit);

        assertThat(Stream.of(write, write, stale)
                        .map(sent -> decider.decide(sent, START).orElseThrow().audit()))
                .containsExactly(audit.committedBy(new Commit(2, START)), null, null);
    }

    @Test
    void aCommandPastItsDeadlineStaysIgnoredWhenTheClockGoesBack() {
        decider.decide(
                new CommandEnvelope(bench.ids.nextUuid(), START.plusSeconds(60), StateMachine.NOTHING),
                START.plusSeconds(40));

        assertThat(decider.decide(register, START)).isEmpty();
    }

    @Test
    void aCommandThatTheDatabaseRejectedIsTriedAloneAndThenRefused() {
        quarantine.rejected(List.of(register.id(), bench.ids.nextUuid()));
        assertThat(quarantine.mustCommitAlone(register.id())).isTrue();

        quarantine.rejected(List.of(register.id()));
        assertThat(decider.decide(register, START)
                        .orElseThrow()
                        .answer()
                        .reply()
                        .outcome())
                .isEqualTo(Outcome.REFUSED);
    }

    @Test
    void theInboxPutsWritesFirstThenPlansByPriorityThenArrival() throws InterruptedException {
        List<CommandEnvelope> plans = Stream.of(10, 90, 90)
                .map(priority -> bench.plan(bench.register(aService("web", 1).withPriority(priority))))
                .map(plan -> new CommandEnvelope(bench.ids.nextUuid(), START, plan))
                .toList();
        Inbox inbox = new Inbox();
        plans.forEach(inbox::offer);
        plans.forEach(inbox::offer);
        inbox.offer(register);

        assertThat(List.of(next(inbox), next(inbox), next(inbox), next(inbox)))
                .containsExactly(register, plans.get(1), plans.get(2), plans.get(0));
    }

    @Test
    void aFloodOfReportsAndWritesLeavesPlansTheirShare() throws InterruptedException {
        Inbox inbox = new Inbox();
        for (int i = 0; i < 100; i++) {
            inbox.offer(envelopeOf(new NodeReport("node-" + i, "session", List.of())));
            inbox.offer(envelopeOf(StateMachine.NOTHING));
        }
        CommandEnvelope plan = envelopeOf(bench.plan(bench.register(aService("web", 1))));
        next(inbox);
        inbox.offer(plan);

        assertThat(List.of(next(inbox), next(inbox))).contains(plan);
    }

    @Test
    void anAgentsWaitingReportsMergeIntoTheLatestOfEachAllocation() throws InterruptedException {
        Inbox inbox = new Inbox();
        inbox.offer(envelopeOf(new NodeReport("oasis", "first", List.of(entry("a", 1), entry("b", 2)))));
        NodeReport ofAnother = new NodeReport("oasis", "second", List.of(entry("a", 9)));
        inbox.offer(envelopeOf(ofAnother));
        inbox.offer(envelopeOf(new NodeReport("oasis", "first", List.of(entry("a", 2), entry("b", 1)))));

        assertThat(inbox.size()).isEqualTo(2);
        assertThat(next(inbox).command())
                .isEqualTo(new NodeReport("oasis", "first", List.of(entry("a", 2), entry("b", 2))));
        assertThat(next(inbox).command()).isEqualTo(ofAnother);
    }

    @Test
    void heldPlansLetWritesPassAndFollowOnceReleased() throws InterruptedException {
        Inbox inbox = new Inbox();
        CommandEnvelope plan = envelopeOf(bench.plan(bench.register(aService("web", 1))));
        CommandEnvelope later = envelopeOf(StateMachine.NOTHING);
        List.of(plan, register, later).forEach(inbox::offer);
        AtomicInteger checks = new AtomicInteger();

        assertThat(List.of(inbox.take(() -> true), inbox.take(() -> true))).containsExactly(register, later);
        assertThat(inbox.take(() -> checks.incrementAndGet() < 3)).isEqualTo(plan);
        assertThat(checks).hasValue(3);
    }

    private static CommandEnvelope next(Inbox inbox) throws InterruptedException {
        return inbox.take(() -> false);
    }

    private CommandEnvelope envelopeOf(Command command) {
        return new CommandEnvelope(bench.ids.nextUuid(), START, command);
    }

    private static NodeReport.Entry entry(String allocationId, long sequence) {
        return new NodeReport.Entry(allocationId, sequence, ClientStatus.RUNNING, "", Map.of(), null, "", null);
    }
}
