package dev.caravan.protocol.node;

import static dev.caravan.model.Fixtures.START;
import static dev.caravan.model.Fixtures.aNode;
import static dev.caravan.model.Fixtures.aService;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.allocation.Grant;
import dev.caravan.model.command.NodeReport;
import dev.caravan.model.job.Job;
import dev.caravan.model.state.Lineage;
import dev.caravan.protocol.Codec;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeLedgerTest {
    private final Job job = aService("web", 1).withJobModifyIndex(3);
    private final Allocation allocation = Allocation.placed("a", job, "app", 0, "e", aNode("oasis"), Grant.of(1, 1, 1));
    private final NodeReport.Entry running =
            new NodeReport.Entry("a", 0, ClientStatus.RUNNING, "", Map.of(), null, "", null);
    private final NodeLedger ledger = new NodeLedger("oasis", new JobCache());

    @Test
    void takesOrdersOnlyInSequenceAfterAWholeSet() {
        assertThat(ledger.take(change(5, 0, allocation))).isEmpty();
        assertThat(ledger.take(whole(10, allocation))).isPresent();
        assertThat(ledger.take(change(9, 5, allocation))).isEmpty();
        assertThat(ledger.revealsGap(change(20, 15, allocation))).isTrue();
        assertThat(ledger.take(change(20, 15, allocation))).isEmpty();

        assertThat(ledger.take(change(15, 9, allocation)).orElseThrow().changed())
                .containsExactly(new Assignments.Assignment(allocation, job));
    }

    @Test
    void repeatsAReportUntilAnOrderConfirmsIt() {
        ledger.report(running);
        assertThat(ledger.dueReports(START)).isEmpty();
        ledger.take(whole(10, allocation.withReportSequence(4)));

        assertThat(ledger.dueReports(START)).containsExactly(running.withSequence(5));
        assertThat(ledger.dueReports(START.plusSeconds(1))).isEmpty();
        assertThat(ledger.dueReports(START.plusSeconds(4))).containsExactly(running.withSequence(5));

        ledger.take(change(11, 10, allocation.withReportSequence(5)));
        assertThat(ledger.owesReports()).isFalse();
    }

    @Test
    void repeatsLessOftenWhileNothingIsConfirmedAndThenPromptlyAgain() {
        ledger.take(whole(10, allocation));
        ledger.report(running);
        assertThat(secondsWithReports(0, 40)).containsExactly(0, 3, 9, 21, 33);

        ledger.take(change(11, 10, allocation.withReportSequence(1)));
        ledger.report(running);
        assertThat(secondsWithReports(40, 45)).containsExactly(40, 43);
    }

    private List<Integer> secondsWithReports(int from, int until) {
        return IntStream.range(from, until)
                .filter(second -> !ledger.dueReports(START.plusSeconds(second)).isEmpty())
                .boxed()
                .toList();
    }

    private Downlink.Order whole(long index, Allocation only) {
        return new Downlink.Order(
                index, 0, true, List.of(only), List.of(Codec.encode(job)), List.of(), 1, Lineage.NONE);
    }

    private static Downlink.Order change(long index, long previous, Allocation only) {
        return new Downlink.Order(index, previous, false, List.of(only), List.of(), List.of(), 0, Lineage.NONE);
    }
}
