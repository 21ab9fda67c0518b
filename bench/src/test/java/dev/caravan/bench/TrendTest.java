package dev.caravan.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TrendTest {
    @Test
    void warmingUpAndASawtoothAreNoGrowth() {
        assertThat(new Trend(List.of(1.0, 9.0, 3.0, 4.0, 2.0, 3.0, 2.0, 3.0, 4.0)).growth())
                .isEqualTo(1);
    }

    @Test
    void steadyGrowthShows() {
        assertThat(new Trend(List.of(1.0, 2.0, 3.0, 4.0, 5.0, 6.0)).growth()).isEqualTo(1.5);
    }
}
