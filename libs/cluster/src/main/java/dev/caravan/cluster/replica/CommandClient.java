package dev.caravan.cluster.replica;

import dev.caravan.cluster.FailoverSettings;
import dev.caravan.cluster.Membership;
import dev.caravan.model.Ids;
import dev.caravan.model.Refusal;
import dev.caravan.model.audit.Attribution;
import dev.caravan.model.audit.AuditEntry;
import dev.caravan.model.command.Command;
import dev.caravan.model.command.Committer;
import dev.caravan.model.command.Draft;
import dev.caravan.model.command.GuardedWrite;
import dev.caravan.model.command.Receipt;
import dev.caravan.model.command.Reply;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.StateSource;
import dev.caravan.protocol.log.Answers;
import dev.caravan.protocol.log.CommandEnvelope;
import dev.caravan.protocol.log.Position;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends commands, and sends them again under the same id until they are answered or their deadline passes. */
public final class CommandClient implements Committer {
    /** How long a command may take to be decided. Its reply is remembered that long. */
    public static final Duration LIFETIME = Duration.ofSeconds(30);

    private static final Duration FIRST_RESEND = Duration.ofSeconds(2);
    private static final int RETRIES_WITHOUT_PAUSE = 3;

    private static final class Pending {
        final CommandEnvelope envelope;
        final Instant sent;
        /** A caller waits for it, and would rather hear soon that PostgreSQL is away. A plan waits the outage out. */
        final boolean awaited;

        final CompletableFuture<Reply> reply = new CompletableFuture<>();
        volatile Instant resendAt;
        volatile boolean everSent;

        Pending(CommandEnvelope envelope, Instant sent, boolean awaited) {
            this.awaited = awaited;
            this.envelope = envelope;
            this.sent = sent;
            this.resendAt = Instant.EPOCH;
        }
    }

    private final StateSource states;
    private final Consumer<CommandEnvelope> sender;
    private final BooleanSupplier hasLeader;
    private final BooleanSupplier reachesDatabase;
    private final Duration hold;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final Map<UUID, Pending> pending = new ConcurrentHashMap<>();
    private volatile Instant lastAnswered = Instant.EPOCH;
    private volatile UUID term = Position.START.term();

    public CommandClient(
            StateSource states,
            Consumer<CommandEnvelope> sender,
            BooleanSupplier hasLeader,
            InstantSource clock,
            Supplier<UUID> ids) {
        this(states, sender, hasLeader, () -> true, FailoverSettings.DEFAULT.hold(), clock, ids);
    }

    public CommandClient(
            StateSource states,
            Consumer<CommandEnvelope> sender,
            BooleanSupplier hasLeader,
            BooleanSupplier reachesDatabase,
            Duration hold,
            InstantSource clock,
            Supplier<UUID> ids) {
        this.reachesDatabase = reachesDatabase;
        this.hold = hold;
        this.states = states;
        this.sender = sender;
        this.hasLeader = hasLeader;
        this.clock = clock;
        this.ids = ids;
    }

    @Override
    public CompletableFuture<Reply> submit(Command command) {
        return submit(command, null, false);
    }

    private CompletableFuture<Reply> submit(Command command, @Nullable AuditEntry audit, boolean awaited) {
        Instant now = clock.instant();
        Instant commitTime = Collections.max(List.of(now, states.current().time()));
        Pending sent =
                new Pending(new CommandEnvelope(ids.get(), commitTime.plus(LIFETIME), command, audit), now, awaited);
        pending.put(sent.envelope.id(), sent);
        try {
            if (seemsLed(now) && !isHeldBack(sent)) {
                send(sent, now);
            }
        } catch (RuntimeException unsendable) {
            pending.remove(sent.envelope.id());
            throw unsendable;
        }
        return sent.reply;
    }

    @Override
    public <T> Receipt<T> write(Function<Draft, T> rule) {
        Instant giveUpAt = clock.instant().plus(LIFETIME);
        ClusterState state = states.current();
        boolean consistent = false;
        for (int attempt = 0; clock.instant().isBefore(giveUpAt); attempt++) {
            Draft draft = new Draft(state, clock.instant(), new Ids(ids.get()));
            try {
                T value = rule.apply(draft);
                if (draft.size() > 0) {
                    Reply reply = commit(draft);
                    if (reply.outcome() == Reply.Outcome.COMMITTED) {
                        return new Receipt<>(value, reply.index());
                    }
                    pauseAfter(attempt);
                    // That commit came after this call began, so the state now holds all that was acknowledged before.
                    state = states.atLeast(reply.index());
                    consistent = true;
                    continue;
                }
                if (consistent) {
                    return new Receipt<>(value, state.index());
                }
            } catch (Refusal refusal) {
                if (consistent || refusal.kind() == Refusal.Kind.UNAVAILABLE) {
                    throw refusal;
                }
            }
            state = states.consistent();
            consistent = true;
        }
        throw Refusal.conflict("other writes kept changing the same records; nothing was changed, so try again");
    }

    private Reply commit(Draft draft) {
        GuardedWrite command = draft.toCommand();
        if (!Attribution.CURRENT.isBound()) {
            return await(submit(command, null, true));
        }
        Attribution request = Attribution.CURRENT.get();
        Reply reply = await(submit(command, request.entryFor(command, draft.state()), true));
        if (reply.outcome() == Reply.Outcome.COMMITTED) {
            request.markCommitted();
        }
        return reply;
    }

    /** How many commands wait for their replies. */
    public int unanswered() {
        return pending.size();
    }

    /** Takes a batch's replies. A new leader has not heard what was sent before its term, so that is due again. */
    public void answered(Position position, Answers answers) {
        lastAnswered = clock.instant();
        for (Answers.Answer answer : answers.all()) {
            Pending command = pending.remove(answer.commandId());
            if (command != null) {
                command.reply.complete(answer.reply());
            }
        }
        if (!position.term().equals(term)) {
            term = position.term();
            pending.values().forEach(command -> command.resendAt = Instant.EPOCH);
        }
    }

    /** Resends what is overdue, and gives up on what is hopeless. Call it often. */
    public void tick() {
        Instant now = clock.instant();
        boolean led = seemsLed(now);
        giveUp(
                command -> isHeldBack(command)
                        && !command.everSent
                        && now.isAfter(command.sent.plus(Membership.RECONNECTION)),
                "PostgreSQL is not answering; nothing was changed");
        giveUp(
                command -> isHeldBack(command) && command.everSent && now.isAfter(command.sent.plus(hold)),
                "PostgreSQL stopped answering; the write's outcome is unknown, and it may yet take effect");
        // One that was never sent can be given up early. One that was may take effect until its deadline.
        giveUp(
                command -> !led && !command.everSent && now.isAfter(command.sent.plus(hold)),
                "No cluster leader; nothing was changed");
        giveUp(
                command -> now.isAfter(command.sent.plus(LIFETIME)),
                "no plan applier confirmed the write in time; its outcome is unknown, so read before retrying");
        for (Pending command : pending.values()) {
            if (now.isAfter(command.resendAt) && (led || command.everSent) && !isHeldBack(command)) {
                send(command, now);
                if (clock.instant().isAfter(now.plus(FIRST_RESEND))) {
                    // Kafka is away, and each send waits for it. Do not let that hold up the giving up.
                    return;
                }
            }
        }
    }

    /** Stops resending, because what the commands were made from may not have happened in the history that goes on. */
    public void historyLost() {
        giveUp(_ -> true, "the database has gone back; the write's outcome is unknown, so read before retrying");
    }

    private boolean isHeldBack(Pending command) {
        return command.awaited && !reachesDatabase.getAsBoolean();
    }

    private boolean seemsLed(Instant now) {
        return hasLeader.getAsBoolean() || now.isBefore(lastAnswered.plus(FIRST_RESEND));
    }

    private void send(Pending command, Instant now) {
        command.everSent = true;
        command.resendAt =
                now.plus(FIRST_RESEND).plus(Duration.between(command.sent, now).dividedBy(2));
        sender.accept(command.envelope);
    }

    private void giveUp(Predicate<Pending> hopeless, String cause) {
        pending.values()
                .removeIf(command ->
                        hopeless.test(command) && command.reply.completeExceptionally(Refusal.unavailable(cause)));
    }

    private static Reply await(CompletableFuture<Reply> answer) {
        try {
            Reply reply = answer.get();
            if (reply.outcome() == Reply.Outcome.REFUSED) {
                throw Refusal.invalid(reply.cause());
            }
            return reply;
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof Refusal refusal ? refusal : new IllegalStateException(failure);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Refusal.unavailable("this service is shutting down; the write's outcome is unknown");
        }
    }

    private static void pauseAfter(int attempt) {
        if (attempt >= RETRIES_WITHOUT_PAUSE) {
            LockSupport.parkNanos(
                    TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextInt(Math.min(attempt, 50))));
        }
    }
}
