package dev.caravan.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class CrowdTest {
    @Test
    void keepsToItsTimetableThoughNoRequestIsAnswered() throws IOException, InterruptedException {
        Map<Long, Long> due = new ConcurrentHashMap<>();
        CountDownLatch allSent = new CountDownLatch(3);
        try (Crowd crowd = new Crowd()) {
            crowd.pace(1000, 3, (number, time) -> {
                due.put(number, time);
                allSent.countDown();
                allSent.await();
            });
            crowd.await(() -> {});
        }

        assertThat(due.get(2L) - due.get(0L)).isEqualTo(2_000_000);
    }

    @Test
    void aClientThatFailsFailsTheCheckWithItsCause() throws IOException, InterruptedException {
        Report report = new Report("watch");
        try (Crowd crowd = new Crowd()) {
            crowd.share(2, 10, (number, _) -> {
                if (number == 7) {
                    throw new Abandoned("a 500");
                }
            });
            crowd.await(() -> {});
            crowd.checkNoFailure(report, "All succeeded");
        }

        assertThat(report.text()).endsWith("FAILED  All succeeded: 1 failed, the first with a 500");
    }
}
