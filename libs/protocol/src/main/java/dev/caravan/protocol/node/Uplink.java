package dev.caravan.protocol.node;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.caravan.model.command.NodeReport;
import java.util.List;

/** From a node to the plan applier. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
@JsonSubTypes({
    @JsonSubTypes.Type(value = Uplink.Heartbeat.class, name = "heartbeat"),
    @JsonSubTypes.Type(value = Uplink.Report.class, name = "report")
})
public sealed interface Uplink {
    /**
     * A sign of life. If it is not routine and the node lacks an order, the answer includes its whole set.
     *
     * @param lastIndex the index of the last order that it took, or {@link #NOTHING_YET} or {@link #DEAF}
     * @param routine the node knows of nothing missed, and will judge by the {@link Downlink.Pulse}. On a busy cluster
     *     an order is often on its way, and whole sets sent for that reason would make it busier.
     */
    record Heartbeat(long lastIndex, boolean routine) implements Uplink {
        public static final long NOTHING_YET = -1;
        /** The node reads no orders, and needs no answer. */
        public static final long DEAF = -2;

        public Heartbeat(long lastIndex) {
            this(lastIndex, false);
        }
    }

    /** The state of some of its allocations. */
    record Report(List<NodeReport.Entry> entries) implements Uplink {}
}
