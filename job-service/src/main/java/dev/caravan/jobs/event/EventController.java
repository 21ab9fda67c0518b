package dev.caravan.jobs.event;

import dev.caravan.cluster.ControlPlane;
import dev.caravan.cluster.replica.LogTail;
import dev.caravan.model.Refusal;
import dev.caravan.model.state.ClusterState;
import dev.caravan.web.Capability;
import dev.caravan.web.Permit;
import dev.caravan.web.Query;
import dev.caravan.web.Requires;
import dev.caravan.web.Takes;
import dev.caravan.web.event.Event;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Streams events, past and live. */
@RestController
class EventController implements AutoCloseable {
    private final ControlPlane cluster;
    private final LogTail<List<EventStream.Line>> tail;
    private final long backlog;
    private final int maxStreams;
    private final Semaphore streams;

    EventController(
            ControlPlane cluster,
            @Value("${caravan.events.backlog:100}") long backlog,
            @Value("${caravan.events.max-streams:2000}") int maxStreams) {
        this.cluster = cluster;
        this.tail = new LogTail<>(cluster.log(), cluster.replica(), EventStream.Line::allOf);
        this.backlog = backlog;
        this.maxStreams = maxStreams;
        this.streams = new Semaphore(maxStreams);
    }

    @Requires(value = Capability.READ_JOB, filters = true)
    @Takes(lists = "topic", numbers = "index")
    @GetMapping("/v1/event/stream")
    void stream(Query query, HttpServletRequest request, HttpServletResponse response, Permit permit) {
        String[] topics = request.getParameterValues("topic");
        var interest = new Interest(topics == null ? List.of() : List.of(topics));
        interest.requireOpen(permit);
        Predicate<Event> wanted = interest.and(event ->
                (event.namespace().isEmpty() || query.names(event.namespace())) && event.isVisibleTo(permit.caller()));
        Runnable readmit = () -> {
            permit.renew();
            interest.requireOpen(permit);
        };
        long firstIndex = firstIndex(query.number("index", 0));
        if (!streams.tryAcquire()) {
            throw new Refusal(
                    Refusal.Kind.TOO_MANY, "this service has its limit of " + maxStreams + " event streams open");
        }
        try {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
            new EventStream(
                            tail,
                            firstIndex,
                            wanted,
                            readmit,
                            () -> maxStreams - streams.availablePermits(),
                            response.getOutputStream())
                    .run();
        } catch (IOException _) {
            // The client has left, or took nothing for as long as the server lets a write wait.
        } finally {
            streams.release();
        }
    }

    private long firstIndex(long asked) {
        ClusterState state = cluster.replica().consistent();
        long next = state.index() + 1;
        // Events from before a restore do not lead to the present state.
        long oldest = Math.max(oldestIndex(), state.lineage().restoreIndex() + 1);
        if (asked == 0) {
            return Math.max(oldest, next - backlog);
        }
        if (asked < oldest) {
            throw new Refusal(
                    Refusal.Kind.GONE,
                    "index %d is older than the events that are kept, which start at index %d"
                            .formatted(asked, oldest));
        }
        return Math.min(asked, next);
    }

    private long oldestIndex() {
        try {
            return cluster.log().oldestEventIndex();
        } catch (DataAccessException _) {
            throw Refusal.unavailable("PostgreSQL is not answering");
        }
    }

    @Override
    public void close() {
        tail.close();
    }
}
