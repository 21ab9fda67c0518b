package dev.caravan.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MetricsTest {
    @Test
    void addsUpTheSeriesOfOneName() {
        Metrics metrics = Metrics.parse("""
            # HELP caravan_allocations Allocations not yet collected.
            caravan_allocations{process="combined",status="pending"} 3.0
            caravan_allocations{process="combined",status="running"} 1.0E7
            caravan_job_allocations{job_id="a} b",status="running"} 5.0
            caravan_evaluations{process="combined",status="pending"} 2.0
            caravan_event_lag 4.0
            """);

        assertThat(metrics.allocations()).isEqualTo(10_000_003);
        assertThat(metrics.running()).isEqualTo(10_000_000);
        assertThat(metrics.backlog()).isEqualTo(6);
        assertThat(metrics.isLed()).isFalse();
    }
}
