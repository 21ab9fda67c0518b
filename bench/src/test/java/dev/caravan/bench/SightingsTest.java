package dev.caravan.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SightingsTest {
    private final Map<Long, Long> writes = Map.of(5L, 1000L, 7L, 2000L, 9L, 3000L);
    private final Latencies delays = new Latencies();

    @Test
    void aQueryLearnsOfEarlierWritesFromALaterIndex() {
        Sightings query = Sightings.ofQuery();
        query.add(8, 4000);

        assertThat(query.match(writes, delays)).isEqualTo(1);
        assertThat(delays.count()).isEqualTo(2);
        assertThat(query.hasReached(9)).isFalse();
    }

    @Test
    void aStreamThatSkipsAnIndexHasMissedIt() {
        Sightings stream = Sightings.ofStream();
        stream.add(5, 4000);
        stream.add(9, 5000);

        assertThat(stream.hasReached(9)).isTrue();
        assertThat(stream.match(writes, delays)).isEqualTo(1);
    }
}
