package dev.caravan.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.caravan.model.Refusal;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.web.method.HandlerMethod;

class WritesInFlightTest {
    private final WritesInFlight limit = new WritesInFlight(2);
    private final MockHttpServletResponse response = new MockHttpServletResponse();
    private final HandlerMethod route = new HandlerMethod(new Object(), "toString");

    WritesInFlightTest() throws NoSuchMethodException {}

    @Test
    void refusesAWritePastTheBoundUntilAnotherEnds() {
        MockHttpServletRequest first = new MockHttpServletRequest("PUT", "/");
        limit.preHandle(first, response, route);
        limit.preHandle(new MockHttpServletRequest("DELETE", "/"), response, route);
        assertFull();

        limit.afterCompletion(first, response, route, null);
        assertThat(limit.preHandle(new MockHttpServletRequest("PUT", "/"), response, route))
                .isTrue();
        assertFull();
    }

    @Test
    void aLargeBodyFillsItsRouteAndLeavesReadsAndOtherRoutes() throws NoSuchMethodException {
        MockHttpServletRequest large = new MockHttpServletRequest("PUT", "/");
        large.setContent(new byte[3 << 20]);
        limit.preHandle(large, response, route);
        assertFull();

        assertThat(limit.preHandle(new MockHttpServletRequest("GET", "/"), response, route))
                .isTrue();
        assertThat(limit.preHandle(
                        new MockHttpServletRequest("PUT", "/"), response, new HandlerMethod(new Object(), "hashCode")))
                .isTrue();
    }

    private void assertFull() {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> limit.preHandle(new MockHttpServletRequest("PUT", "/"), response, route))
                .matches(refusal -> refusal.kind() == Refusal.Kind.TOO_MANY);
    }
}
