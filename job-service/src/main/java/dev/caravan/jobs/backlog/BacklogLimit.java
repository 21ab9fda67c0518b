package dev.caravan.jobs.backlog;

import dev.caravan.model.Refusal;
import dev.caravan.model.evaluation.EvalStatus;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.StateSource;
import dev.caravan.model.state.Tables;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses requests for more work while the schedulers are too far behind. Stopping a job is never refused. */
@Component
final class BacklogLimit implements HandlerInterceptor, WebMvcConfigurer {
    private static final List<String> ROUTES = List.of(
            "/v1/jobs",
            "/v1/job/*",
            "/v1/job/*/dispatch/**",
            "/v1/job/*/evaluate",
            "/v1/job/*/periodic/force",
            "/v1/job/*/revert",
            "/v1/job/*/scale");
    private static final Set<String> METHODS = Set.of("PUT", "POST");

    private final StateSource states;
    private final int most;

    BacklogLimit(StateSource states, @Value("${caravan.api.max-pending-evaluations:50000}") int most) {
        if (most < 1) {
            throw new IllegalArgumentException("caravan.api.max-pending-evaluations must be 1 or more");
        }
        this.states = states;
        this.most = most;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        // Last, so that only a caller who may write learns of the backlog.
        registry.addInterceptor(this).addPathPatterns(ROUTES).order(Ordered.LOWEST_PRECEDENCE);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (METHODS.contains(request.getMethod())) {
            requireRoom(states.current(), most);
        }
        return true;
    }

    static void requireRoom(ClusterState state, int most) {
        int pending = state.by(Tables.OPEN_EVALUATIONS_BY_STATUS, EvalStatus.PENDING.word())
                .size();
        if (pending >= most) {
            throw new Refusal(
                    Refusal.Kind.TOO_MANY,
                    "the cluster is busy: %d evaluations are pending; nothing was changed, so try again"
                            .formatted(pending));
        }
    }
}
