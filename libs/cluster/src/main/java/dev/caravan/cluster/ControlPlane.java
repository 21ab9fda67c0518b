package dev.caravan.cluster;

import com.zaxxer.hikari.HikariDataSource;
import dev.caravan.cluster.audit.DatabaseTrail;
import dev.caravan.cluster.key.Keyring;
import dev.caravan.cluster.key.MessageKeyring;
import dev.caravan.cluster.key.MessageSignatures;
import dev.caravan.cluster.log.ChangeLog;
import dev.caravan.cluster.replica.CommandClient;
import dev.caravan.cluster.replica.Replica;
import dev.caravan.metrics.Meters;
import dev.caravan.model.command.Committer;
import dev.caravan.model.command.GuardedWrite;
import dev.caravan.model.evaluation.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.protocol.Bus;
import dev.caravan.protocol.Codec;
import dev.caravan.protocol.Subscription;
import dev.caravan.protocol.Topics;
import dev.caravan.protocol.UnknownFormatException;
import dev.caravan.protocol.log.Answers;
import dev.caravan.protocol.log.Batch;
import dev.caravan.protocol.log.CommandEnvelope;
import dev.caravan.protocol.log.LogRecord;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A process's connection to its cluster. There is one in a JVM, however many services it hosts. */
public final class ControlPlane implements AutoCloseable {
    /** With this many commands under way, one more is not worth a request to Kafka of its own. */
    private static final int CROWD = 8;

    private static final Logger LOG = LoggerFactory.getLogger(ControlPlane.class);

    /** What the first job's write is made of. Each service on its path would otherwise prepare these in turn. */
    private static final List<Class<?>> FIRST_WRITE = List.of(
            CommandEnvelope.class,
            GuardedWrite.class,
            LogRecord.class,
            Batch.class,
            Answers.class,
            Job.class,
            Evaluation.class);

    private final UUID process = UUID.randomUUID();
    private final ClusterSettings settings;
    private final FailoverSettings failover;
    private final ClusterKey key;
    private final HikariDataSource database;
    private final JdbcClient jdbc;
    private final ChangeLog log;
    private final KafkaSetup kafkaSetup;
    private final Bus bus;
    private final Replica replica;
    private final Session session;
    private final Membership membership;
    private final CommandClient commands;
    private final DatabaseTrail audit;
    private final Keyring keyring;
    private final MessageKeyring messageKeys;
    private final Subscription changes;
    private final List<Periodic> chores;
    private final Meters.Reporting meters;

    private ControlPlane(ClusterSettings settings, FailoverSettings failover, CompletableFuture<?> kafkaStarted) {
        this.failover = failover;
        this.settings = settings;
        key = new ClusterKey(settings.clusterKey());
        CompletableFuture<KafkaSetup> kafkaReady =
                kafkaStarted.thenApplyAsync(_ -> KafkaSetup.connect(settings, key()), Thread::startVirtualThread);
        database = Database.open(settings);
        jdbc = JdbcClient.create(database);
        log = new ChangeLog(database);
        replica = new Replica(log);
        session = new Session(Session.beside(database), process, failover);
        membership = new Membership(
                session,
                process,
                settings.advertiseHost(),
                failover,
                () -> replica.current().index());
        beat();
        replica.refuseReadsUnless(session::awaitDatabase);
        replica.learnOfLeaderFrom(membership::leaderContact);
        FIRST_WRITE.forEach(Codec::prepare);
        kafkaSetup = kafkaReady.join();
        MessageSignatures signatures = new MessageSignatures();
        bus = new Bus(settings.kafka(), signatures);
        commands = new CommandClient(
                replica,
                this::send,
                () -> membership.leader().isPresent(),
                membership::reachesDatabase,
                failover.hold(),
                InstantSource.system(),
                UUID::randomUUID);
        keyring = new Keyring(key.forRootKeys(), replica::current, commands);
        messageKeys = new MessageKeyring(keyring, commands, key.forMessages());
        replica.follow(advance -> signatures.follow(messageKeys, advance));
        replica.onAnswers(commands::answered);
        replica.follow(advance -> {
            if (advance.reloaded()) {
                commands.historyLost();
            }
        });
        audit = new DatabaseTrail(database, membership::reachesDatabase);
        changes = bus.subscribe(Topics.CHANGES, replica::hear);
        meters = ConnectionMeters.start(process, replica, membership, database);
        chores = List.of(
                Periodic.start("log-poll", Duration.ofSeconds(1), this::pollLog),
                Periodic.start("membership", Membership.BEAT, this::beat),
                Periodic.start("command-resend", Duration.ofMillis(100), commands::tick));
    }

    private void send(CommandEnvelope envelope) {
        if (commands.unanswered() < CROWD) {
            bus.send(Topics.COMMANDS, envelope);
        } else {
            bus.sendInCrowd(Topics.COMMANDS, envelope);
        }
    }

    /** Migrates the database, sets Kafka up and loads the state. */
    public static ControlPlane connect(ClusterSettings settings, FailoverSettings failover) {
        return new ControlPlane(settings, failover, CompletableFuture.completedFuture(null));
    }

    /** The same outside a Spring application, with the other settings from the JVM's properties and environment. */
    public static ControlPlane connect(ClusterSettings settings) {
        return connect(settings, FailoverSettings.in(new StandardEnvironment()));
    }

    /** The same for a caller that is still starting Kafka. The state is loaded meanwhile. */
    public static ControlPlane connectWhile(ClusterSettings settings, CompletableFuture<?> kafkaStarts) {
        return new ControlPlane(settings, FailoverSettings.in(new StandardEnvironment()), kafkaStarts);
    }

    /** Names this process in leases and in the membership table. */
    public UUID process() {
        return process;
    }

    public FailoverSettings failover() {
        return failover;
    }

    public ClusterSettings settings() {
        return settings;
    }

    public ClusterKey key() {
        return key;
    }

    public Keyring keyring() {
        return keyring;
    }

    public MessageKeyring messageKeys() {
        return messageKeys;
    }

    public DataSource database() {
        return database;
    }

    public ChangeLog log() {
        return log;
    }

    public KafkaSetup kafkaSetup() {
        return kafkaSetup;
    }

    public Bus bus() {
        return bus;
    }

    public Replica replica() {
        return replica;
    }

    public Committer commands() {
        return commands;
    }

    public DatabaseTrail audit() {
        return audit;
    }

    public Membership membership() {
        return membership;
    }

    /** Runs a duty whenever this process holds a role's lease, until the result is closed. */
    public AutoCloseable lead(String role, Supplier<? extends AutoCloseable> startDuty) {
        return new Leadership(role, () -> acquire(role), startDuty);
    }

    /** Takes a role's lease if it can be had. The caller renews it. */
    public Optional<Lease> acquire(String role) {
        return Lease.acquire(jdbc, role, process, failover.leaseTtl());
    }

    /** Takes a role's lease from its holder, for another process that stands by for it. */
    public void handOver(String role, UUID heir) {
        Lease.handOver(jdbc, role, heir, failover.leaseTtl());
    }

    private void beat() {
        membership.refresh();
        Codec.writeAt(membership.format());
    }

    @SuppressWarnings("SystemExitOutsideMain") // Serving on from a state that can no longer advance would be worse.
    private void pollLog() {
        try {
            replica.catchUp();
        } catch (UnknownFormatException tooNew) {
            LOG.error("Stopping: {}", tooNew.getMessage());
            System.exit(1);
        }
    }

    @Override
    public void close() {
        meters.close();
        chores.forEach(Periodic::close);
        changes.close();
        bus.close();
        kafkaSetup.close();
        audit.close();
        session.close();
        database.close();
    }
}
