package dev.caravan.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportTest {
    private final Report report = new Report("place");

    @BeforeEach
    void fill() {
        report.table("Sizes").row("Allocations", 1_000_000).row("Lag, s", 0.123_456);
        report.table("Time", "small", "large").row("Seconds", 12.345, 123.45);
        report.check(true, "All there");
        report.check(false, "In time");
    }

    @Test
    void alignsRoundedFiguresAboveTheChecks() {
        assertThat(report.passed()).isFalse();
        assertThat(report.text()).endsWith("""
            Sizes
              Allocations       1,000,000
              Lag, s                0.123

            Time                    small           large
              Seconds                12.3             123

            ok      All there
            FAILED  In time""");
    }

    @Test
    void givesTheSameAsJson() {
        JsonNode json = JsonMapper.shared().readTree(report.json());

        assertThat(json.at("/figures/Sizes/Allocations").asLong()).isEqualTo(1_000_000);
        assertThat(json.at("/figures/Time/Seconds/small").asDouble()).isEqualTo(12.3);
        assertThat(json.at("/checks/1/check").asString()).isEqualTo("In time");
        assertThat(json.get("passed").asBoolean()).isFalse();
    }
}
