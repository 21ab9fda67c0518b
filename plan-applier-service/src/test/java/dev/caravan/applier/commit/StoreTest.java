package dev.caravan.applier.commit;

import static dev.caravan.model.Fixtures.START;
import static dev.caravan.model.Fixtures.aNode;
import static dev.caravan.model.Fixtures.aService;
import static dev.caravan.model.Fixtures.commit;
import static dev.caravan.model.audit.Entries.anEntry;
import static dev.caravan.model.state.Tables.ALLOCATIONS;
import static dev.caravan.model.state.Tables.JOBS;
import static dev.caravan.model.state.Tables.NODES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.cluster.Lease;
import dev.caravan.cluster.audit.AuditRows;
import dev.caravan.cluster.replica.Replica;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.Grant;
import dev.caravan.model.audit.AuditEntry;
import dev.caravan.model.job.Job;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Commit;
import dev.caravan.protocol.log.Position;
import java.sql.SQLException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** What a commit stores, and when it stores nothing. */
class StoreTest extends OnPostgres {
    @Test
    void aDeposedLeaderCommitsNothing() {
        assertThat(Lease.acquire(jdbc, "applier", ids.nextUuid())).isEmpty();
        lease.release();
        assertThat(Lease.acquire(jdbc, "applier", ids.nextUuid())).isPresent();

        assertThatThrownBy(() -> commit(draft -> draft.put(NODES, aNode("oasis"))))
                .isInstanceOf(BatchWriter.Deposed.class);
        assertThat(new Replica(log).current().all(NODES)).isEmpty();
    }

    @Test
    void aLeaderThatIsBehindTheLogIsDeposedToo() throws SQLException {
        commit(draft -> draft.put(NODES, aNode("oasis")));
        head = Position.START;
        state = ClusterState.EMPTY;

        assertThatThrownBy(() -> commit(draft -> draft.put(NODES, aNode("dune"))))
                .isInstanceOf(BatchWriter.Deposed.class);
    }

    @Test
    void dataThatCanNeverBeStoredIsToldFromAnOutage() throws SQLException {
        commit(draft -> draft.put(JOBS, aService("web", 1)));
        Job job = state.all(JOBS).iterator().next();
        Allocation misnamed = Allocation.placed("not a UUID", job, "app", 0, "", aNode("oasis"), Grant.of(1, 1, 1));

        assertThatThrownBy(() -> commit(draft -> draft.put(ALLOCATIONS, misnamed)))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure ->
                                assertThat(BatchWriter.blamesTheData(failure)).isTrue());
        assertThat(BatchWriter.blamesTheData(new BatchWriter.Deposed())).isFalse();
    }

    @Test
    void recordsFromBeforeHistoryAreFilledIn() throws SQLException {
        commit(draft -> draft.put(JOBS, aService("web", 1)));
        Job job = state.all(JOBS).iterator().next();
        commit(draft -> draft.put(
                ALLOCATIONS, Allocation.placed(ids.next(), job, "app", 0, "", aNode("oasis"), Grant.of(1, 2, 3))));
        jdbc.sql(
                        "delete from job_facts; update allocations set task_group = null; update log_head set has_history = false")
                .update();

        try (BatchWriter writer = new BatchWriter(database, lease)) {
            writer.backfillHistory(log.snapshot(), 0);
        }

        assertThat(column("select id from history_jobs union all select name from history_allocations"))
                .containsExactlyInAnyOrder("web", "web.app[0]");
        assertThat(log.head().hasHistory()).isTrue();
    }

    @Test
    void theAuditTrailHoldsWhatWasCommittedAndNothingOfABatchThatWasNot() throws SQLException {
        commit(draft -> draft.put(NODES, aNode("oasis")), draft -> draft.put(NODES, aNode("dune")));
        lease.release();
        assertThat(Lease.acquire(jdbc, "applier", ids.nextUuid())).isPresent();
        assertThatThrownBy(() -> commit(draft -> draft.put(NODES, aNode("mirage"))))
                .isInstanceOf(BatchWriter.Deposed.class);

        AuditEntry sent = anEntry(0, AuditEntry.Outcome.DONE, "", Instant.EPOCH);
        assertThat(jdbc.sql("select * from audit_entries order by commit_index")
                        .query((row, _) -> AuditRows.read(row))
                        .list())
                .containsExactly(sent.committedBy(new Commit(1, START)), sent.committedBy(new Commit(2, START)));
    }
}
