package dev.caravan.applier.commit;

import static dev.caravan.model.Fixtures.START;
import static dev.caravan.model.Fixtures.aNode;
import static dev.caravan.model.Fixtures.aService;
import static dev.caravan.model.Fixtures.commit;
import static dev.caravan.model.Fixtures.nodeId;
import static dev.caravan.model.state.Tables.ALLOCATIONS;
import static dev.caravan.model.state.Tables.JOBS;
import static dev.caravan.model.state.Tables.NODES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.applier.machine.Restoration;
import dev.caravan.cluster.replica.Replica;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.Grant;
import dev.caravan.model.job.Job;
import dev.caravan.model.state.Advance;
import dev.caravan.model.state.Change;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Commit;
import dev.caravan.model.state.Tables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Replacing the stored state with a snapshot. */
class RestoreTest extends OnPostgres {
    @Test
    void aRestoreReplacesTheTablesAndHistoryAndReplicasLoadThemAgain() throws SQLException {
        Job web = aService("web", 1);
        commit(draft -> draft.put(JOBS, web));
        Allocation kept = Allocation.placed(
                ids.next(), state.all(JOBS).iterator().next(), "app", 0, "", aNode("oasis"), Grant.of(1, 2, 3));
        commit(draft -> draft.put(ALLOCATIONS, kept));
        ClusterState snapshot = state;
        commit(draft -> draft.delete(ALLOCATIONS, kept), draft -> draft.delete(JOBS, web));
        commit(draft -> draft.put(JOBS, web), draft -> draft.put(JOBS, aService("mistake", 1)));
        Replica replica = new Replica(log);
        List<Advance> steps = new ArrayList<>();
        replica.follow(steps::add);

        Restoration restoration = restore(snapshot);

        ClusterState read = replica.consistent();
        assertThat(steps).extracting(Advance::reloaded).containsExactly(true, true);
        Tables.all()
                .forEach(table -> assertThat(Set.<Object>copyOf(read.all(table)))
                        .isEqualTo(Set.copyOf(restoration.after().all(table))));
        assertThat(column("select id from history_allocations")).containsExactly(kept.id());
        assertThat(column("select id || ' ' || (collect_time is null) from history_jobs order by create_index"))
                .containsExactly("web true", "web false", "mistake false");
        assertThat(column("select commit_index from audit_trail")).hasSize(6);
    }

    @Test
    void aRestoreThatFailsMidwayChangesNothing() throws SQLException {
        commit(draft -> draft.put(JOBS, aService("web", 1)), draft -> draft.put(NODES, aNode("oasis")));
        Allocation misnamed = Allocation.placed(
                "not a UUID", state.all(JOBS).iterator().next(), "app", 0, "", aNode("oasis"), Grant.of(1, 1, 1));
        ClusterState snapshot = state.apply(
                new Commit(9, START),
                List.of(Change.delete(NODES, nodeId("oasis")), Change.put(ALLOCATIONS, misnamed)));

        assertThatThrownBy(() -> restore(snapshot)).isInstanceOf(SQLException.class);

        assertThat(log.snapshot().position()).isEqualTo(head);
        assertThat(log.snapshot().state().all(NODES)).hasSize(1);
    }

    private Restoration restore(ClusterState snapshot) throws SQLException {
        Restoration restoration = Restoration.of(state, snapshot, ids.nextUuid(), START);
        try (BatchWriter writer = new BatchWriter(database, lease)) {
            writer.restore(restoration.record(head), restoration, 0);
        }
        return restoration;
    }
}
