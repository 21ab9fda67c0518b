package dev.caravan.applier.commit;

import static dev.caravan.model.Fixtures.START;
import static dev.caravan.model.audit.Entries.anEntry;

import dev.caravan.cluster.Lease;
import dev.caravan.cluster.log.ChangeLog;
import dev.caravan.cluster.replica.LogTail;
import dev.caravan.cluster.replica.Replica;
import dev.caravan.model.Ids;
import dev.caravan.model.audit.AuditEntry;
import dev.caravan.model.command.Draft;
import dev.caravan.model.state.ClusterState;
import dev.caravan.protocol.Codec;
import dev.caravan.protocol.log.CommandEnvelope;
import dev.caravan.protocol.log.LogRecord;
import dev.caravan.protocol.log.Position;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Gives each test an empty database in the run's one PostgreSQL, and the lease with which to commit to it. */
abstract class OnPostgres {
    static DataSource database;
    static JdbcClient jdbc;

    @RegisterExtension
    static final BeforeAllCallback SERVER = context -> {
        database = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(EmbeddedPostgres.class, _ -> start(), EmbeddedPostgres.class)
                .getPostgresDatabase();
        jdbc = JdbcClient.create(database);
    };

    final Ids ids = Ids.seeded(1);
    ChangeLog log;
    Lease lease;
    Position head = Position.START;
    ClusterState state = ClusterState.EMPTY;

    private static EmbeddedPostgres start() {
        try {
            return EmbeddedPostgres.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @BeforeEach
    void emptyTheDatabase() {
        Flyway flyway = Flyway.configure()
                .dataSource(database)
                .locations("classpath:db/caravan")
                .cleanDisabled(false)
                .load();
        flyway.clean();
        flyway.migrate();
        log = new ChangeLog(database);
        lease = Lease.acquire(jdbc, "applier", ids.nextUuid()).orElseThrow();
        head = Position.START;
        state = ClusterState.EMPTY;
    }

    LogTail<Long> indexesOf(Replica replica) {
        return new LogTail<>(log, replica, batch -> batch.last().index());
    }

    static List<String> column(String sql) {
        return jdbc.sql(sql).query(String.class).list();
    }

    /** Commits one batch, in a term of its own, with a command for each rule. */
    @SafeVarargs
    final LogRecord commit(Consumer<Draft>... rules) throws SQLException {
        Decider decider = new Decider(state, List.of(), new Quarantine());
        OpenBatch open = new OpenBatch();
        for (Consumer<Draft> rule : rules) {
            Draft draft = new Draft(open.isEmpty() ? state : open.state(), START, ids);
            rule.accept(draft);
            AuditEntry audit = anEntry(0, AuditEntry.Outcome.DONE, "", Instant.EPOCH);
            Decider.Decided decided = decider.decide(
                            new CommandEnvelope(ids.nextUuid(), START, draft.toCommand(), audit), START)
                    .orElseThrow();
            open.add(
                    decided,
                    decided.decision().changes().stream().map(OpenBatch.Row::of).toList(),
                    false);
        }
        Position last = new Position(open.state().index(), ids.nextUuid());
        LogRecord record = new LogRecord(head, last, Codec.encode(open.batch()), Codec.encode(open.answers()));
        try (BatchWriter writer = new BatchWriter(database, lease)) {
            writer.commit(record, open, 0);
        }
        head = last;
        state = open.state();
        return record;
    }
}
