package dev.caravan.protocol.node;

import dev.caravan.model.job.Job;
import dev.caravan.protocol.Codec;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Decodes the jobs in orders, so that the nodes of one process share one copy of each recent version. */
final class JobCache {
    private static final int MOST_BYTES = 1 << 20;

    private final SequencedMap<ByteBuffer, Job> recent = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    Job decode(byte[] encoded) {
        Job job = recent.computeIfAbsent(ByteBuffer.wrap(encoded), _ -> {
            bytes += Codec.documentSize(encoded);
            return Codec.decode(encoded, Job.class);
        });
        while (bytes > MOST_BYTES) {
            bytes -= Codec.documentSize(recent.pollFirstEntry().getKey().array());
        }
        return job;
    }
}
