package dev.caravan.protocol.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Fixtures;
import dev.caravan.model.job.Job;
import dev.caravan.protocol.Codec;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobCacheTest {
    private final JobCache cache = new JobCache();
    private final Job web = Fixtures.aService("web", 1);

    @Test
    void sharesAVersionUntilOthersCrowdItOut() {
        Job first = cache.decode(Codec.encode(web));
        assertThat(cache.decode(Codec.encode(web))).isSameAs(first);

        Job huge = web.withMeta(Map.of("padding", "x".repeat(2 << 20)));
        assertThat(cache.decode(Codec.encode(huge)).meta()).isEqualTo(huge.meta());

        assertThat(cache.decode(Codec.encode(web))).isEqualTo(first).isNotSameAs(first);
    }
}
