package dev.caravan.applier.commit;

import static dev.caravan.model.Fixtures.aNode;
import static dev.caravan.model.Fixtures.aService;
import static dev.caravan.model.Fixtures.commit;
import static dev.caravan.model.state.Tables.JOBS;
import static dev.caravan.model.state.Tables.NODES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.cluster.replica.LogTail;
import dev.caravan.cluster.replica.Replica;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** How streams read the log, from memory and from the database. */
class LogTailTest extends OnPostgres {
    @Test
    void readersPassFromTheDatabaseToMemoryAndShareWhatIsThere() throws Exception {
        commit(draft -> draft.put(NODES, aNode("past")));
        Replica replica = new Replica(log);
        List<Long> made = new ArrayList<>();
        try (LogTail<Boolean> tail =
                new LogTail<>(log, replica, batch -> made.add(batch.last().index()))) {
            var early = tail.from(1);
            var late = tail.from(2);
            assertThat(early.next(Duration.ZERO)).isPresent();
            assertThat(late.next(Duration.ZERO)).isEmpty();

            replica.hear(commit(draft -> draft.put(NODES, aNode("live"))));

            assertThat(early.next(Duration.ZERO)).isPresent();
            assertThat(late.next(Duration.ZERO)).isPresent();
            assertThat(made).containsExactly(1L, 2L);
        }
    }

    @Test
    void aReaderThatFallsOutOfMemoryMissesNothing() throws Exception {
        Replica replica = new Replica(log);
        try (LogTail<Long> tail = indexesOf(replica)) {
            var slow = tail.from(1);
            for (String id : List.of("a", "b", "c")) {
                replica.hear(commit(draft ->
                        draft.put(JOBS, aService(id, 1).withMeta(Map.of("bulk", id.repeat(3 << 20))))));
            }
            assertThat(List.of(slow.next(Duration.ZERO), slow.next(Duration.ZERO), slow.next(Duration.ZERO)))
                    .extracting(Optional::orElseThrow)
                    .containsExactly(1L, 2L, 3L);

            jdbc.sql("delete from change_log where last_index = 2").update();
            assertThatThrownBy(() -> tail.from(2).next(Duration.ZERO))
                    .as("a batch that memory has let go")
                    .isInstanceOf(LogTail.Gap.class);
        }
    }

    @Test
    void aReaderOfLostHistoryIsTold() throws Exception {
        commit(draft -> draft.put(NODES, aNode("lost")), draft -> draft.put(NODES, aNode("too")));
        Replica replica = new Replica(log);
        try (LogTail<Long> tail = indexesOf(replica)) {
            var reader = tail.from(1);
            assertThat(reader.next(Duration.ZERO)).contains(2L);

            emptyTheDatabase();
            replica.catchUp();

            assertThatThrownBy(() -> reader.next(Duration.ZERO)).hasMessageContaining("the database has gone back");
        }
    }
}
