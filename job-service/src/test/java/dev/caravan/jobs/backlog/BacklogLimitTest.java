package dev.caravan.jobs.backlog;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.caravan.model.Fixtures;
import dev.caravan.model.Refusal;
import dev.caravan.model.evaluation.EvalStatus;
import dev.caravan.model.evaluation.Evaluation;
import dev.caravan.model.evaluation.Trigger;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Tables;
import org.junit.jupiter.api.Test;

class BacklogLimitTest {
    @Test
    void refusesAtTheLimitAndCountsNoBlockedEvaluation() {
        Evaluation pending = Evaluation.pending("a", Fixtures.aBatch("report", 1), Trigger.JOB_REGISTER);
        ClusterState state = Fixtures.stateWith(
                ClusterState.EMPTY,
                Tables.EVALUATIONS,
                pending,
                pending.withId("b").withStatus(EvalStatus.BLOCKED));

        assertThatNoException().isThrownBy(() -> BacklogLimit.requireRoom(state, 2));
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> BacklogLimit.requireRoom(state, 1))
                .matches(refusal -> refusal.kind() == Refusal.Kind.TOO_MANY);
    }
}
