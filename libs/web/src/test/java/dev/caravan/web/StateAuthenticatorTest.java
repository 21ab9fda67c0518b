package dev.caravan.web;

import static dev.caravan.model.Fixtures.aToken;
import static dev.caravan.model.Fixtures.stateWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.acl.Principal;
import dev.caravan.model.Fixtures;
import dev.caravan.model.Refusal;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Tables;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

class StateAuthenticatorTest {
    private static final ClusterState WITH_TOKEN = stateWith(ClusterState.EMPTY, Tables.ACL_TOKENS, aToken("secret"));

    private final ScriptedStates states = new ScriptedStates();
    private final Authenticator authenticator = new StateAuthenticator(() -> states, List::of, () -> Fixtures.START);

    @Test
    void takesEitherHeaderAndIgnoresOtherSchemes() {
        states.reset(WITH_TOKEN);

        assertThat(callerOf("X-Nomad-Token", "secret").isManagement()).isTrue();
        assertThat(callerOf("Authorization", "bearer secret").isManagement()).isTrue();
        assertThat(callerOf("Authorization", "Basic secret").who()).isEqualTo(Principal.ANONYMOUS);
    }

    @Test
    void aTokenThatALaggingReplicaStillHoldsIsRefusedEvenForAStaleRead() {
        states.reset(WITH_TOKEN);
        states.committed = () -> ClusterState.EMPTY;

        assertThatThrownBy(() -> authenticator.callerOf(request("GET", true)))
                .hasMessage("Permission denied: ACL token not found");
    }

    @Test
    void withoutTheDatabaseOnlyAStaleReadIsLetIn() {
        states.reset(WITH_TOKEN);
        states.committed = () -> {
            throw Refusal.unavailable("away");
        };

        assertThat(authenticator.callerOf(request("GET", true)).isManagement()).isTrue();
        assertThatThrownBy(() -> authenticator.callerOf(request("GET", false))).hasMessage("away");
        assertThatThrownBy(() -> authenticator.callerOf(request("PUT", true))).hasMessage("away");
    }

    @Test
    void aReadAsksTheDatabaseOnceThoughBothItsTokenAndItsAnswerMustBeCurrent() {
        states.reset(WITH_TOKEN);
        var asked = new AtomicInteger();
        states.committed = () -> {
            asked.incrementAndGet();
            return WITH_TOKEN;
        };
        var request = request("GET", false);

        authenticator.callerOf(request);
        new Query(request, new MockHttpServletResponse(), () -> states).await(Tables.JOBS.whole());

        assertThat(asked).hasValue(1);
    }

    @Test
    void aCallerLearnsOfItsRevocationWhenItIsRefreshed() {
        states.reset(WITH_TOKEN);
        Caller caller = callerOf("X-Nomad-Token", "secret");

        states.reset(ClusterState.EMPTY);

        assertThatThrownBy(caller::refresh).hasMessageContaining("not found");
    }

    private Caller callerOf(String header, String value) {
        var request = new MockHttpServletRequest("GET", "/v1/jobs");
        request.addHeader(header, value);
        return authenticator.callerOf(request);
    }

    private static MockHttpServletRequest request(String method, boolean stale) {
        var request = new MockHttpServletRequest(method, "/v1/jobs");
        request.addHeader("X-Nomad-Token", "secret");
        request.setParameter("stale", Boolean.toString(stale));
        return request;
    }
}
