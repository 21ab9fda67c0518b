package dev.caravan.web;

import dev.caravan.transport.LongRequests;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Lets requests end before the server stops. Spring's own graceful shutdown would wait for blocking queries too, which
 * the gateway sends to another instance once their connections close.
 */
final class Draining implements Filter, SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Draining.class);
    private static final Duration POLL = Duration.ofMillis(20);

    private final Duration notice;
    private final Duration limit;
    private final AtomicInteger open = new AtomicInteger();
    private final Set<Thread> streams = new HashSet<>();
    private volatile boolean running;

    /**
     * Sets the times of a shutdown.
     *
     * @param notice how long gateways may take to learn that this instance has left
     * @param limit how long requests then have to end
     */
    Draining(Duration notice, Duration limit) {
        this.notice = notice;
        this.limit = limit;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        HttpServletRequest http = (HttpServletRequest) request;
        boolean stream = http.getRequestURI().equals(LongRequests.EVENT_STREAM);
        if (!stream && LongRequests.isBlockingQuery(http.getMethod(), http.getQueryString())) {
            chain.doFilter(request, response);
            return;
        }
        open.incrementAndGet();
        if (stream) {
            synchronized (streams) {
                streams.add(Thread.currentThread());
            }
        }
        try {
            chain.doFilter(request, response);
        } finally {
            if (stream) {
                synchronized (streams) {
                    streams.remove(Thread.currentThread());
                }
            }
            open.decrementAndGet();
        }
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void stop() {
        running = false;
        try {
            Thread.sleep(notice);
            long deadline = System.nanoTime() + limit.toNanos();
            while (open.get() > 0 && System.nanoTime() - deadline < 0) {
                endStreams();
                Thread.sleep(POLL);
            }
            if (open.get() > 0 && limit.isPositive()) {
                LOG.warn("Stopping with {} requests unanswered", open.get());
            }
            // The server writes an answer's last bytes after the filters return.
            Thread.sleep(POLL);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void endStreams() {
        synchronized (streams) {
            streams.forEach(Thread::interrupt);
            streams.clear();
        }
    }
}
