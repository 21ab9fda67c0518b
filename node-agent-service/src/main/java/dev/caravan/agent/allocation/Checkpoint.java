package dev.caravan.agent.allocation;

import dev.caravan.protocol.node.Assignments.Assignment;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes what has changed of one allocation since it was last saved. */
final class Checkpoint {
    private final AllocationStore store;
    private @Nullable Assignment savedAssignment;
    private @Nullable Progress savedProgress;

    Checkpoint(AllocationStore store) {
        this.store = store;
    }

    void save(Assignment assignment, Progress progress) throws IOException {
        if (savedAssignment == null
                || savedAssignment.allocation().allocModifyIndex()
                        != assignment.allocation().allocModifyIndex()) {
            store.save(assignment);
            savedAssignment = assignment;
        }
        if (!progress.equals(savedProgress)) {
            store.save(assignment.allocation().id(), progress);
            savedProgress = progress;
        }
    }
}
