package dev.caravan.agent.simulation;

import static java.util.Objects.requireNonNull;

import dev.caravan.agent.cluster.JoinOptions;
import dev.caravan.model.Refusal;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.protocol.node.Assignments;
import dev.caravan.protocol.node.Join;
import dev.caravan.protocol.node.NodeLink;
import dev.caravan.protocol.node.NodeVolumes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Many nodes in one process, which speak the real node protocol and run nothing. */
@Command(
        name = "simulate",
        sortOptions = false,
        description = "Joins simulated nodes to a cluster, to try it at scale.")
public final class SimulateCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(SimulateCommand.class);

    @Mixin
    JoinOptions join = new JoinOptions();

    @Option(
            names = "--nodes",
            paramLabel = "N",
            description = "How many, named sim-0 and up (default: ${DEFAULT-VALUE}).")
    int nodes = 100;

    @Option(
            names = "--cpu",
            paramLabel = "MHZ",
            description = "The processor time of each (default: ${DEFAULT-VALUE}).")
    int cpu = 4000;

    @Option(names = "--memory", paramLabel = "MB", description = "The memory of each (default: ${DEFAULT-VALUE}).")
    int memory = 8192;

    @Option(
            names = "--racks",
            paramLabel = "N",
            description = "How many values meta.rack takes (default: ${DEFAULT-VALUE}).")
    int racks = 10;

    @Option(names = "--passive", description = "Only register and heartbeat. Otherwise tasks are reported as running.")
    boolean passive;

    @Option(
            names = "--batch-seconds",
            paramLabel = "N",
            description = "Report batch tasks complete after this long (default: never).")
    int batchSeconds;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() {
        if (Stream.of(nodes, cpu, memory, racks).anyMatch(number -> number < 1)) {
            throw Refusal.invalid("--nodes, --cpu, --memory and --racks must each be 1 or more.");
        }
        if (batchSeconds < 0) {
            throw Refusal.invalid("--batch-seconds must be 0 or more.");
        }
        Instant now = Instant.now();
        List<Join.Applicant> fleet = IntStream.range(0, nodes)
                .mapToObj(number -> SimulatedNodes.node(number, cpu, memory, racks, now))
                .toList();
        Map<String, NodeProfile> profiles =
                fleet.stream().collect(Collectors.toMap(Join.Applicant::id, Join.Applicant::profile));
        CompletableFuture<NodeLink> link = new CompletableFuture<>();
        CompletableFuture<String> refusal = new CompletableFuture<>();
        link.complete(NodeLink.start(join.client(join.transport(), false), fleet, passive, new NodeLink.Listener() {
            @Override
            public void assigned(Assignments news) {
                NodeVolumes volumes = news.volumes();
                if (volumes != null) {
                    link.join()
                            .update(
                                    news.nodeId(),
                                    SimulatedVolumes.answer(
                                            requireNonNull(profiles.get(news.nodeId())), volumes.all()));
                }
                news.changed().forEach(assignment -> run(assignment, link.join()));
            }

            @Override
            public void refused(String cause) {
                refusal.complete(cause);
            }
        }));
        LOG.info("Simulating {} nodes until interrupted", nodes);
        throw Refusal.forbidden("The cluster refused these nodes: " + refusal.join());
    }

    private void run(Assignments.Assignment assignment, NodeLink link) {
        String nodeId = assignment.allocation().nodeId();
        SimulatedNodes.answer(assignment, Instant.now()).ifPresent(entry -> link.report(nodeId, entry));
        if (batchSeconds > 0 && SimulatedNodes.isRunningBatch(assignment)) {
            CompletableFuture.delayedExecutor(batchSeconds, TimeUnit.SECONDS)
                    .execute(() -> link.report(nodeId, SimulatedNodes.finished(assignment, Instant.now())));
        }
    }
}
