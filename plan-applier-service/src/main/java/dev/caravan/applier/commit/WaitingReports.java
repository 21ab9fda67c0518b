package dev.caravan.applier.commit;

import dev.caravan.model.command.NodeReport;
import dev.caravan.protocol.log.CommandEnvelope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * The reports that wait to be decided, one for each agent. An entry is an allocation's whole state, so a later one
 * replaces an earlier, and repeats add nothing to the work of a leader that has fallen behind.
 */
final class WaitingReports {
    private record Agent(String nodeId, String session) {}

    private static final class Merged {
        final Map<String, NodeReport.Entry> entries = new LinkedHashMap<>();
        CommandEnvelope latest;

        Merged(CommandEnvelope latest) {
            this.latest = latest;
        }
    }

    private final SequencedMap<Agent, Merged> byAgent = new LinkedHashMap<>();

    /** Takes the envelope of a {@link NodeReport}. An agent that is waiting already keeps its place. */
    void add(CommandEnvelope envelope) {
        NodeReport report = (NodeReport) envelope.command();
        Merged merged =
                byAgent.computeIfAbsent(new Agent(report.nodeId(), report.session()), _ -> new Merged(envelope));
        merged.latest = envelope;
        for (NodeReport.Entry entry : report.entries()) {
            merged.entries.merge(
                    entry.allocationId(), entry, (held, other) -> other.sequence() > held.sequence() ? other : held);
        }
    }

    int size() {
        return byAgent.size();
    }

    CommandEnvelope remove() {
        Map.Entry<Agent, Merged> first = byAgent.pollFirstEntry();
        Agent agent = first.getKey();
        Merged merged = first.getValue();
        return new CommandEnvelope(
                merged.latest.id(),
                merged.latest.deadline(),
                new NodeReport(agent.nodeId(), agent.session(), List.copyOf(merged.entries.values())));
    }
}
