package dev.caravan.agent.allocation;

import static java.util.Objects.requireNonNull;

import dev.caravan.agent.check.CheckView;
import dev.caravan.agent.directory.AllocationDirectory;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.RunningTask;
import dev.caravan.agent.driver.Sandbox;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.host.Background;
import dev.caravan.agent.host.Failures;
import dev.caravan.agent.identity.AllocationIdentities;
import dev.caravan.agent.identity.Signer;
import dev.caravan.model.Refusal;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.allocation.ClientStatus;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.protocol.node.Assignments.Assignment;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one allocation, on a thread that alone touches its state. Each turn of that thread takes in what has happened,
 * applies the rules, saves, and only then starts tasks, so that a later agent never meets a run that it cannot name.
 */
public final class AllocationRunner {
    private static final Logger LOG = LoggerFactory.getLogger(AllocationRunner.class);
    private static final Duration LONGEST_NAP = Duration.ofMinutes(1);
    private static final Duration SAVE_RETRY = Duration.ofSeconds(1);

    private final Site site;
    private final Allocations neighbours;
    private final String id;
    private final AllocationSetup setup;
    private final ServiceKeeper services;
    private final HealthWatch health;
    private final Checkpoint checkpoint;
    private final AllocationReports reports;
    private final AllocationIdentities identities;
    private final Map<String, TaskRunner> tasks = new TreeMap<>();
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    private final CompletableFuture<Instant> ended = new CompletableFuture<>();
    private volatile Assignment assignment;
    private volatile Progress progress;
    private volatile boolean leaving;
    private volatile boolean begun;
    private volatile boolean suspended;
    private volatile boolean confirmed;
    private boolean preparing;
    private boolean prepared;
    private Instant wakeAt = Instant.MAX;

    /** {@code restored} is how far an earlier agent got, if one had it. */
    AllocationRunner(Site site, Assignment assignment, @Nullable Progress restored, Allocations neighbours) {
        this.site = site;
        this.assignment = assignment;
        this.neighbours = neighbours;
        id = assignment.allocation().id();
        setup = new AllocationSetup(site, assignment);
        identities = new AllocationIdentities(new Signer(site.gateway()), site.taskApi(), id);
        progress = restored != null ? restored : Progress.received(group(), Instant.now());
        confirmed = restored == null;
        begun = progress.ready();
        leaving = progress.stopAt() != null || !assignment.allocation().isLive();
        for (Task task : group().tasks()) {
            TaskRecord record = requireNonNull(progress.tasks().get(task.name()));
            tasks.put(task.name(), new TaskRunner(id, assignment.job().type(), task, record, inbox::add));
        }
        services = new ServiceKeeper(site, id, progress, tasks, this::wake);
        health = new HealthWatch(services, tasks.values(), this::wakeBy);
        checkpoint = new Checkpoint(site.store());
        reports = new AllocationReports(site.reports());
    }

    public Allocation allocation() {
        return assignment.allocation();
    }

    public TaskGroup group() {
        return assignment.job().group(allocation().taskGroup()).orElseThrow();
    }

    public AllocationDirectory directory() {
        return site.directory(id);
    }

    public boolean hasEnded() {
        return ended.isDone();
    }

    public boolean hasEnded(String task) {
        return requireNonNull(progress.tasks().get(task(task).name())).isDead();
    }

    public Task task(String name) {
        return group().task(name).orElseThrow(() -> Refusal.notFound("unknown task name \"" + name + "\""));
    }

    /** Whether a task sees only its own files, and not the node's. */
    public boolean isIsolated(String task) {
        Driver driver = site.drivers().get(task(task).driver());
        return driver != null && driver.hasOwnRoot();
    }

    /** The current runs, by the name of their task. */
    public SortedMap<String, RunningTask> runs() {
        SortedMap<String, RunningTask> runs = new TreeMap<>();
        tasks.forEach((name, task) -> task.running().ifPresent(run -> runs.put(name, run)));
        return runs;
    }

    public RunningTask run(String task) {
        return Optional.ofNullable(runs().get(task(task).name()))
                .orElseThrow(() -> Refusal.conflict("task \"" + task + "\" is not running"));
    }

    /** The latest results of its checks, by their ids. */
    Map<String, CheckView> checks() {
        Map<String, CheckView> views = new TreeMap<>();
        services.checks()
                .forEach(state -> views.put(
                        state.check().id(), CheckView.of(state, allocation().name())));
        return views;
    }

    /** Signals one task, or with an empty name all that run. */
    public void signal(String task, Signal signal) throws IOException {
        for (var run : chosen(task).entrySet()) {
            requireNonNull(tasks.get(run.getKey())).noteLater(TaskEvents.signalled(signal, Instant.now()));
            run.getValue().signal(signal);
        }
    }

    /** Restarts one task, or with an empty name all that run. {@code finishedToo} runs the whole lifecycle again. */
    public void restart(String task, boolean finishedToo) {
        Set<String> running = chosen(task).keySet();
        inbox.add(() -> {
            if (!rules().isEnding()) {
                Duration groupDelay = task.isEmpty() ? services.withdrawGroup(assignment) : Duration.ZERO;
                tasks.values().stream()
                        .filter(runner -> finishedToo
                                || (running.contains(runner.task().name())
                                        && !runner.record().isDead()))
                        .forEach(runner -> runner.restart(groupDelay));
            }
        });
    }

    private Map<String, RunningTask> chosen(String task) {
        Map<String, RunningTask> runs = task.isEmpty() ? runs() : Map.of(task, run(task));
        if (runs.isEmpty()) {
            throw Refusal.conflict("no task of the allocation is running");
        }
        return runs;
    }

    /** Completes, with the time of the last task's end, once the allocation holds nothing but its files. */
    CompletableFuture<Instant> ended() {
        return ended;
    }

    boolean isLeaving() {
        return leaving;
    }

    boolean isReady() {
        return progress.ready();
    }

    boolean hasBegun() {
        return begun;
    }

    void start() {
        Thread.ofVirtual().name("allocation " + id).start(this::live);
    }

    /** Takes the cluster's latest word, and reports again if the cluster may have missed or lost a report. */
    void update(Assignment latest, boolean whole) {
        ClientStatus heard = latest.allocation().clientStatus();
        boolean mistaken = heard == ClientStatus.UNKNOWN || (whole && !heard.isTerminal());
        assignment = latest;
        confirmed = true;
        leaving |= !latest.allocation().isLive();
        if (mistaken) {
            reports.repeat();
        }
        wake();
    }

    /** Stops it for good, without an order. */
    void abandon() {
        leaving = true;
        wake();
    }

    /** Stops its tasks and does not end it, so that the next agent runs them again: unfinished work is not complete. */
    void suspend() {
        suspended = true;
        wake();
    }

    void wake() {
        if (!hasEnded()) {
            inbox.add(() -> {});
        }
    }

    private void live() {
        if (progress.ready()) {
            tasks.values().stream().filter(task -> !task.record().isDead()).forEach(task -> task.resume(startOf(task)));
        }
        while (!hasEnded()) {
            try {
                turn(Instant.now());
            } catch (IOException | RuntimeException e) {
                LOG.error("Allocation {} cannot go on yet, and will try again", id, e);
                wakeAt = Instant.now().plus(SAVE_RETRY);
            }
            if (!hasEnded()) {
                nap();
            }
        }
    }

    private void nap() {
        Instant now = Instant.now();
        wakeBy(now.plus(LONGEST_NAP));
        try {
            Runnable news = inbox.poll(Duration.between(now, wakeAt).toNanos(), TimeUnit.NANOSECONDS);
            for (; news != null; news = inbox.poll()) {
                news.run();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts an allocation's thread", e);
        }
    }

    private void turn(Instant now) throws IOException {
        wakeAt = Instant.MAX;
        group().tasks().forEach(task -> requireNonNull(tasks.get(task.name())).update(task));
        stopWhatMust(now);
        if (suspended) {
            setup.cancel();
            tasks.values().forEach(task -> task.interruptAtOnce("The agent is exiting, and stops its tasks"));
        }
        wakeBy(services.keep(
                assignment,
                progress,
                suspended || rules().isEnding() || rules().status().isTerminal(),
                now));
        progress = health.judge(assignment, group(), progress.withTasks(records()), leaving, now);
        progress = progress.withTasks(records()).withServices(services.offers());
        ClientStatus status = rules().status();
        checkpoint.save(assignment, progress);
        tasks.values().forEach(TaskRunner::release);
        if (!preparing
                && (status.isTerminal() || (suspended && tasks.values().stream().noneMatch(TaskRunner::isBusy)))) {
            finish(status, now);
        } else if (!status.isTerminal()) {
            startWhatMay(now);
            report(status, now);
        }
    }

    private void stopWhatMust(Instant now) {
        boolean hurry = suspended || allocation().desiredTransition().noShutdownDelay();
        if (leaving && (progress.stopAt() == null || hurry)) {
            Duration delay = hurry || runs().isEmpty() ? Duration.ZERO : group().shutdownDelay();
            progress = progress.withStopAt(now.plus(delay));
            setup.cancel();
        }
        if (hurry) {
            tasks.values().forEach(TaskRunner::skipShutdownDelay);
        }
        Instant stopAt = progress.stopAt();
        if (stopAt != null && stopAt.isAfter(now)) {
            wakeBy(stopAt);
            return;
        }
        // Stopping a task that never began ends it at once, which may make it another's turn.
        for (boolean again = true; again; ) {
            again = false;
            for (TaskRunner task : tasks.values()) {
                Optional<LifecycleRules.Stop> stop = rules().mustStop(task.task(), now);
                if (stop.isPresent() && !task.isStopping() && !task.record().isDead()) {
                    stop.get().cause().ifPresent(task::note);
                    task.stop(hurry ? Duration.ZERO : task.task().shutdownDelay());
                    again = true;
                }
            }
        }
    }

    private void startWhatMay(Instant now) {
        // After a reboot the cluster may have replaced the allocation, so its word comes first.
        if (suspended || (!confirmed && tasks.values().stream().noneMatch(TaskRunner::wasEverFound))) {
            return;
        }
        LifecycleRules rules = rules();
        for (TaskRunner task : tasks.values()) {
            if (!task.isWaiting() || !rules.mayStart(task.task())) {
                continue;
            }
            if (task.record().notBefore().isAfter(now)) {
                wakeBy(task.record().notBefore());
            } else if (prepared) {
                task.begin(startOf(task));
            } else if (!preparing && (begun || !neighbours.mustWait(allocation()))) {
                prepare();
            }
        }
    }

    private void prepare() {
        begun = true;
        preparing = true;
        Progress before = progress;
        Background.start("prepare allocation " + id, () -> {
            Runnable outcome;
            try {
                Sandbox sandbox = setup.prepare(
                                before, neighbours.find(allocation().previousAllocation()), this::tellTasks)
                        .orElse(null);
                outcome = () -> {
                    progress = progress.withReady(true).withSandbox(sandbox);
                    prepared = true;
                };
            } catch (IOException | InterruptedException | RuntimeException e) {
                outcome = () -> tasks.values().stream()
                        .filter(task -> task.isWaiting() && !suspended)
                        .forEach(task -> task.fail(Failures.describe(e)));
            }
            Runnable result = outcome;
            inbox.add(() -> {
                preparing = false;
                result.run();
            });
        });
    }

    private void tellTasks(String news) {
        tasks.values().forEach(task -> task.noteLater(TaskEvents.settingUp(news, Instant.now())));
    }

    private void report(ClientStatus status, Instant now) {
        wakeBy(reports.offer(progress.report(id, status), now));
    }

    private void finish(ClientStatus status, Instant now) {
        setup.closeNetwork(progress);
        site.csi().mounts().release(id::equals);
        report(status, now);
        identities.close();
        setup.eraseSecrets();
        ended.complete(records().values().stream()
                .map(record -> Objects.requireNonNullElse(record.state().finishedAt(), now))
                .max(Comparator.naturalOrder())
                .orElse(now));
    }

    private TaskStart startOf(TaskRunner task) {
        return new TaskStart(site, assignment, progress, task.task(), identities, task::noteLater);
    }

    private Map<String, TaskRecord> records() {
        Map<String, TaskRecord> records = new TreeMap<>();
        tasks.forEach((name, task) -> records.put(name, task.record()));
        return records;
    }

    private LifecycleRules rules() {
        return new LifecycleRules(group(), records(), progress.stopAt() != null);
    }

    private void wakeBy(Instant time) {
        wakeAt = time.isBefore(wakeAt) ? time : wakeAt;
    }
}
