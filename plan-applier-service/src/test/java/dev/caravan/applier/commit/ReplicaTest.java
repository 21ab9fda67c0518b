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

import dev.caravan.cluster.replica.Replica;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.allocation.Grant;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeUsage;
import dev.caravan.model.state.Advance;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Scope;
import dev.caravan.model.state.Tables;
import dev.caravan.protocol.UnknownFormatException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** How a replica follows what is committed. */
class ReplicaTest extends OnPostgres {
    @Test
    void aSnapshotAndAReplayBothGiveTheDecidedState() throws SQLException {
        Replica follower = new Replica(log);
        Job job = aService("wéb'; --", 1).withMeta(Map.of("note", "nul \0 🐪"));
        commit(
                draft -> draft.put(JOBS, job),
                draft -> draft.put(NODES, aNode("oasis")),
                draft -> draft.put(NODES, aNode("dune")));
        Job stored = state.find(JOBS, job.jobKey()).orElseThrow();
        Allocation kept = Allocation.placed(ids.next(), stored, "app", 0, "", aNode("oasis"), Grant.of(1, 2, 3));
        Allocation dropped = kept.withId(ids.next());
        commit(draft -> draft.put(ALLOCATIONS, kept), draft -> draft.put(ALLOCATIONS, dropped));
        commit(
                draft -> draft.put(ALLOCATIONS, kept.withClientStatus(ClientStatus.RUNNING)),
                draft -> draft.delete(ALLOCATIONS, dropped),
                draft -> draft.delete(NODES, aNode("dune")));

        for (ClusterState read : List.of(follower.consistent(), new Replica(log).current())) {
            assertThat(read.index()).isEqualTo(8);
            assertThat(read.usage(kept.nodeId())).isEqualTo(NodeUsage.NONE.plus(kept.grant()));
            Tables.all()
                    .forEach(table ->
                            assertThat(List.<Object>copyOf(read.all(table))).isEqualTo(List.copyOf(state.all(table))));
        }
        assertThat(log.answersSince(START)).hasSize(8);
        assertThat(log.answersSince(START.plusSeconds(1))).isEmpty();
    }

    @Test
    void aReplicaFillsAGapInWhatItHearsFromTheLog() throws SQLException {
        Replica replica = new Replica(log);
        commit(draft -> draft.put(NODES, aNode("oasis")));

        replica.hear(commit(draft -> draft.put(NODES, aNode("dune"))));

        assertThat(replica.current().all(NODES)).hasSize(2);
    }

    @Test
    void aReplicaReloadsWhenTheDatabaseHasGoneBackAndOnAgain() throws SQLException {
        commit(draft -> draft.put(NODES, aNode("lost")));
        Replica replica = new Replica(log);
        List<Advance> steps = new ArrayList<>();
        replica.follow(steps::add);
        emptyTheDatabase();
        commit(draft -> draft.put(NODES, aNode("oasis")));
        commit(draft -> draft.put(NODES, aNode("dune")));

        assertThat(replica.consistent().all(NODES)).extracting(Node::name).containsExactlyInAnyOrder("oasis", "dune");
        assertThat(steps).extracting(Advance::reloaded).containsExactly(true, true);
    }

    @Test
    void aBlockingQueryReturnsForItsOwnScope() throws Exception {
        Replica replica = new Replica(log);
        List<Scope> oasis = List.of(NODES.row(nodeId("oasis")));
        CompletableFuture<ClusterState> woken =
                CompletableFuture.supplyAsync(() -> replica.awaitChange(oasis, 0, Duration.ofMinutes(5)));

        replica.hear(commit(draft -> draft.put(NODES, aNode("dune"))));
        replica.hear(commit(draft -> draft.put(NODES, aNode("oasis"))));

        assertThat(woken.get().index()).isEqualTo(2);
    }

    @Test
    void aDatabaseInALaterFormatIsNotOpened() {
        jdbc.sql("update log_head set format = format + 1").update();

        assertThatThrownBy(() -> new Replica(log)).isInstanceOf(UnknownFormatException.class);
    }
}
