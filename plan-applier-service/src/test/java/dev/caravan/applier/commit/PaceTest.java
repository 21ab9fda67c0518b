package dev.caravan.applier.commit;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PaceTest {
    private final Pace pace = new Pace(ofMillis(40));

    @Test
    void aLoneWriterNeverWaitsHoweverSlowTheDisk() {
        assertThat(pace.after(1, 3, ofMillis(200))).isZero();
        assertThat(pace.after(2, 255, ofMillis(200))).isZero();
    }

    @Test
    void aCrowdOrALargePlanWaitsInProportionToTheCommit() {
        assertThat(pace.after(3, 9, ofMillis(1))).isEqualTo(ofMillis(3));
        assertThat(pace.after(1, 256, ofMillis(5))).isEqualTo(ofMillis(15));
    }

    @Test
    void noWaitPassesTheSetting() {
        assertThat(pace.after(100, 5000, ofMillis(900))).isEqualTo(ofMillis(40));
        assertThat(new Pace(Duration.ZERO).after(100, 5000, ofMillis(900))).isZero();
    }

    @Test
    void aWaitThatCouldCostTheLeaseIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Pace(ofMillis(501)))
                .withMessageContaining("caravan.commit.max-gather");
    }
}
