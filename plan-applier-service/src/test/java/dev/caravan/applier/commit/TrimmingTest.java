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

import dev.caravan.cluster.audit.DatabaseTrail;
import dev.caravan.cluster.replica.LogTail;
import dev.caravan.cluster.replica.Replica;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.allocation.Grant;
import dev.caravan.model.audit.AuditEntry;
import dev.caravan.model.job.Job;
import dev.caravan.model.state.Advance;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the log, history and the audit trail let go of. */
class TrimmingTest extends OnPostgres {
    @Test
    void trimmingStopsAtTheEventCursorAndAReaderOfWhatWentIsTold() throws Exception {
        for (String name : List.of("a", "b", "c", "d")) {
            commit(draft -> draft.put(NODES, aNode(name)));
        }
        jdbc.sql(
                        "update log_head set published_index = 4; insert into event_cursors values ('a', 'a', 2), ('b', 'b', 4)")
                .update();

        new Trimming(database).trimLog(START.plus(Duration.ofDays(2)), Duration.ofDays(1), Long.MAX_VALUE);

        assertThat(log.oldestEventIndex()).isEqualTo(3);
        try (LogTail<Long> tail = indexesOf(new Replica(log))) {
            assertThat(tail.from(3).next(Duration.ZERO)).contains(3L);
            assertThatThrownBy(() -> tail.from(2).next(Duration.ZERO)).hasMessage("the log no longer holds index 2");
        }
    }

    @Test
    void trimmingBySizeSparesRecentRepliesAndWhatIsUnpublishedAndAReplicaLeftBehindReloads() throws SQLException {
        Replica behind = new Replica(log);
        List<Advance> steps = new ArrayList<>();
        behind.follow(steps::add);
        for (String name : List.of("a", "b", "c", "d", "e")) {
            commit(draft -> draft.put(NODES, aNode(name)));
        }
        jdbc.sql("update log_head set published_index = 5; insert into event_cursors values ('a', 'a', 5)")
                .update();
        Trimming trimming = new Trimming(database);
        Duration day = Duration.ofDays(1);
        Instant later = START.plus(Duration.ofHours(1));
        long lastThree = jdbc.sql("select max(bytes_so_far) - min(bytes_so_far) from change_log where last_index >= 2")
                .query(Long.class)
                .single();

        trimming.trimLog(START.plusSeconds(1), Duration.ZERO, 0);
        trimming.trimLog(later, day, Long.MAX_VALUE);
        assertThat(log.oldestEventIndex()).isEqualTo(1);
        trimming.trimLog(later, day, lastThree);
        assertThat(log.oldestEventIndex()).isEqualTo(3);
        jdbc.sql("update log_head set published_index = 4").update();
        trimming.trimLog(later, day, 0);
        assertThat(log.oldestEventIndex()).isEqualTo(4);

        assertThat(behind.consistent().all(NODES)).hasSize(5);
        assertThat(steps).extracting(Advance::reloaded).containsExactly(true, true);
    }

    @Test
    void trimmingGoesOnUntilABacklogOfSeveralStepsIsGone() {
        jdbc.sql("""
                insert into change_log select i, gen_random_uuid(), i - 1, gen_random_uuid(), to_timestamp(0), '', ''
                from generate_series(1, 25000) as i;
                update log_head set published_index = 25000; insert into event_cursors values ('a', 'a', 25000)""").update();

        new Trimming(database).trimLog(START, Duration.ofDays(1), Long.MAX_VALUE);

        assertThat(column("select last_index from change_log")).containsExactly("25000");
    }

    @Test
    void historyKeepsWhatIsCollectedUntilItsRetentionEnds() throws SQLException {
        Job job = aService("web", 1).withName("nul \0 🐪");
        commit(draft -> draft.put(JOBS, job));
        Allocation allocation = Allocation.placed(
                ids.next(), state.all(JOBS).iterator().next(), "app", 3, "", aNode("oasis"), Grant.of(1, 2, 3));
        commit(draft -> draft.put(ALLOCATIONS, allocation));
        assertThat(column("select status || ' ' || name from history_jobs")).containsExactly("running nul \uFFFD 🐪");

        commit(
                draft -> draft.put(ALLOCATIONS, allocation.withClientStatus(ClientStatus.COMPLETE)),
                draft -> draft.delete(ALLOCATIONS, allocation),
                draft -> draft.delete(JOBS, job),
                draft -> draft.put(JOBS, job));

        String allocations =
                "select concat_ws(' ', name, client_status, node_name, memory_mb) from history_allocations";
        String jobs = "select status from history_jobs order by create_index";
        new Trimming(database).trimHistory(START);
        assertThat(column(allocations)).containsExactly("web.app[3] complete oasis 2");
        assertThat(column(jobs)).containsExactly("dead", "pending");

        new Trimming(database).trimHistory(START.plusSeconds(1));
        assertThat(column(allocations)).isEmpty();
        assertThat(column(jobs)).containsExactly("pending");
    }

    @Test
    void theAuditTrailLosesWhatIsOldAndItsEarliestRefusalsButNoDeed() {
        List<AuditEntry> entries = IntStream.range(0, 6)
                .mapToObj(day -> anEntry(
                        day,
                        day < 2 ? AuditEntry.Outcome.DONE : AuditEntry.Outcome.DENIED,
                        "day " + day,
                        START.plus(Duration.ofDays(day))))
                .toList();
        try (var trail = new DatabaseTrail(database, () -> true)) {
            trail.store(entries);
            trail.store(entries);
        }

        new Trimming(database).trimAudit(START.plus(Duration.ofDays(6)), new AuditRetention(Duration.ofDays(5), 2));

        assertThat(column("select source from audit_trail order by time")).containsExactly("day 1", "day 4", "day 5");
    }
}
