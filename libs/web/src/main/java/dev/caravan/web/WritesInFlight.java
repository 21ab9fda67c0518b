package dev.caravan.web;

import dev.caravan.model.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Bounds the writes that a service works on at once, and refuses the rest before their bodies are read. Each route has
 * a share of its own, so a flood of jobs leaves an operator the means to stop it.
 */
final class WritesInFlight implements HandlerInterceptor {
    private static final String HELD = WritesInFlight.class.getName();

    /** A body counts as one more write for each of these. */
    private static final int BYTES_A_WRITE = 1 << 20;

    private record Held(Semaphore share, int weight) {}

    private final int most;
    private final Map<Method, Semaphore> shares = new ConcurrentHashMap<>();

    WritesInFlight(int most) {
        if (most < 1) {
            throw new IllegalArgumentException("caravan.api.max-writes-in-flight must be 1 or more");
        }
        this.most = most;
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route && !request.getMethod().equals("GET")) {
            Semaphore share = shares.computeIfAbsent(route.getMethod(), _ -> new Semaphore(most));
            int weight = Math.clamp(1 + request.getContentLengthLong() / BYTES_A_WRITE, 1, most);
            if (!share.tryAcquire(weight)) {
                throw new Refusal(
                        Refusal.Kind.TOO_MANY,
                        "the cluster is busy: %d such writes are in progress; nothing was changed, so try again"
                                .formatted(most));
            }
            request.setAttribute(HELD, new Held(share, weight));
        }
        return true;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        if (request.getAttribute(HELD) instanceof Held held) {
            request.removeAttribute(HELD);
            held.share().release(held.weight());
        }
    }
}
