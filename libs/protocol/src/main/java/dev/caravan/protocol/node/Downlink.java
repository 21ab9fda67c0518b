package dev.caravan.protocol.node;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.caravan.model.allocation.Allocation;
import dev.caravan.model.state.Lineage;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** From the plan applier to a node. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
@JsonSubTypes({
    @JsonSubTypes.Type(value = Downlink.Pulse.class, name = "pulse"),
    @JsonSubTypes.Type(value = Downlink.Order.class, name = "order")
})
public sealed interface Downlink {
    /**
     * The answer to a heartbeat: the next is due within the TTL.
     *
     * @param lastNews for a routine heartbeat, the index that the orders sent ahead of this have brought the node to
     */
    record Pulse(Duration ttl, UUID term, long lastNews) implements Downlink {
        public Pulse(Duration ttl, UUID term) {
            this(ttl, term, 0);
        }
    }

    /**
     * A node's allocations as they stand at an index: all of them if {@code whole}, else those that changed.
     *
     * @param previous the node has missed something unless it took an order at or after this index
     * @param jobs the encoded job versions that are new to these allocations
     * @param removed the ids of allocations that were collected
     * @param registeredIndex in a whole set, when the node was first registered
     * @param lineage in a whole set, the cluster's; otherwise its tip
     * @param volumes in a whole set, and whenever one of them has changed
     */
    record Order(
            long index,
            long previous,
            boolean whole,
            List<Allocation> allocations,
            List<byte[]> jobs,
            List<String> removed,
            long registeredIndex,
            Lineage lineage,
            @Nullable NodeVolumes volumes)
            implements Downlink {
        public Order {
            // A plan applier of an earlier version sends none.
            lineage = Objects.requireNonNullElse(lineage, Lineage.NONE);
        }

        /** One with no news of volumes. */
        public Order(
                long index,
                long previous,
                boolean whole,
                List<Allocation> allocations,
                List<byte[]> jobs,
                List<String> removed,
                long registeredIndex,
                Lineage lineage) {
            this(index, previous, whole, allocations, jobs, removed, registeredIndex, lineage, null);
        }
    }
}
