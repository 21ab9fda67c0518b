package dev.caravan.cluster.log;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.json.Times;
import dev.caravan.model.state.Change;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Commit;
import dev.caravan.model.state.Stored;
import dev.caravan.model.state.Table;
import dev.caravan.protocol.Codec;
import dev.caravan.protocol.UnknownFormatException;
import dev.caravan.protocol.log.Answers;
import dev.caravan.protocol.log.LogRecord;
import dev.caravan.protocol.log.Position;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads the log, and the tables that it has led to. */
public final class ChangeLog implements LogSource {
    private static final int RECORDS_A_STEP = 2000;
    private static final int LOG_ROWS_A_STEP = 64;
    private static final int LOG_BYTES_A_STEP = 1 << 20;

    /** A state, and where in the log it stands. */
    public record Snapshot(Position position, ClusterState state) {}

    private final JdbcTemplate jdbc;
    private final TransactionTemplate atOneInstant;

    public ChangeLog(DataSource database) {
        jdbc = new JdbcTemplate(database);
        jdbc.setFetchSize(RECORDS_A_STEP);
        atOneInstant = new TransactionTemplate(new JdbcTransactionManager(database));
        atOneInstant.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        atOneInstant.setReadOnly(true);
    }

    @Override
    public Head head() {
        return jdbc.query(
                        "select last_index, term, commit_nanos, published_index, format, has_history from log_head",
                        (row, _) -> {
                            if (row.getInt(5) > Codec.FORMAT) {
                                throw new UnknownFormatException(row.getInt(5));
                            }
                            return new Head(
                                    position(row, 1), Times.instant(row.getLong(3)), row.getLong(4), row.getBoolean(6));
                        })
                .getFirst();
    }

    @Override
    public List<LogRecord> after(long index) {
        return jdbc.query(
                """
                select previous_index, previous_term, last_index, term, batch, answers
                from (select *, sum(octet_length(batch)) over (order by last_index) - octet_length(batch) as earlier_bytes
                      from change_log where last_index > ? order by last_index limit ?) as next_rows
                where earlier_bytes < ? order by last_index""",
                (row, _) -> new LogRecord(position(row, 1), position(row, 3), row.getBytes(5), row.getBytes(6)),
                index,
                LOG_ROWS_A_STEP,
                LOG_BYTES_A_STEP);
    }

    /** The first index from which the log holds every event. */
    public long oldestEventIndex() {
        return requireNonNull(jdbc.queryForObject("""
                select greatest(first_event_index, (select previous_index + 1 from change_log order by last_index limit 1))
                from log_head""", Long.class));
    }

    /** The replies committed since a time. */
    public List<Answers.Answer> answersSince(Instant time) {
        // The log has no index by time, but time never goes back along it: so look for the last row before then.
        return jdbc
                .query("""
                        select answers from change_log
                        where last_index > coalesce(
                            (select last_index from change_log where commit_time < ? order by last_index desc limit 1), 0)
                        order by last_index""", (row, _) -> Codec.decode(row.getBytes(1), Answers.class), time.atOffset(ZoneOffset.UTC))
                .stream()
                .flatMap(answers -> answers.all().stream())
                .toList();
    }

    @Override
    public Snapshot snapshot() {
        return requireNonNull(atOneInstant.execute(_ -> {
            // The pool's short limit is for writers. This locks no row, and a process that has just started decodes
            // slowly.
            jdbc.execute("set local idle_in_transaction_session_timeout = '10min'");
            Head head = head();
            Loader loader = new Loader(new Commit(head.position().index(), head.time()));
            jdbc.query("select kind, body from records union all select 'allocation', body from allocations", loader);
            return new Snapshot(head.position(), loader.flush());
        }));
    }

    private static Position position(ResultSet row, int column) throws SQLException {
        return new Position(row.getLong(column), row.getObject(column + 1, UUID.class));
    }

    private static final class Loader implements RowCallbackHandler {
        private final Commit commit;
        private final List<Supplier<Change<?>>> loaded = new ArrayList<>();
        private ClusterState state;

        Loader(Commit commit) {
            this.commit = commit;
            this.state = ClusterState.emptyAt(commit);
        }

        @Override
        public void processRow(ResultSet row) throws SQLException {
            Table<?> table = Table.named(row.getString(1));
            byte[] body = row.getBytes(2);
            loaded.add(() -> put(table, body));
            if (loaded.size() == RECORDS_A_STEP) {
                flush();
            }
        }

        ClusterState flush() {
            // Decoding is most of the work, and a start waits for it.
            state = state.apply(
                    commit,
                    loaded.parallelStream().<Change<?>>map(Supplier::get).toList());
            loaded.clear();
            return state;
        }

        private static <R extends Stored<R>> Change<R> put(Table<R> table, byte[] body) {
            return Change.put(table, Codec.decode(body, table.type()));
        }
    }
}
