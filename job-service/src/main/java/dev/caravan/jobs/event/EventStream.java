package dev.caravan.jobs.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cluster.log.Committed;
import dev.caravan.cluster.replica.LogTail;
import dev.caravan.model.Refusal;
import dev.caravan.model.json.Json;
import dev.caravan.web.event.Event;
import dev.caravan.web.event.Events;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.springframework.dao.DataAccessException;

/** Writes one client's events, a line for each index. It reads the log only as fast as the client takes them. */
final class EventStream {
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);

    private static final int LEAST_GATHERING_MILLIS = 25;
    private static final int MOST_GATHERING_MILLIS = 500;

    private static final byte[] EMPTY_LINE = "{}\n".getBytes(UTF_8);
    private static final byte[] LINE_END = "]}\n".getBytes(UTF_8);

    /** The events of one index. */
    record Line(long index, List<Event> events, boolean restores) {
        static List<Line> allOf(Committed committed) {
            return committed.batch().entries().stream()
                    .map(entry -> new Line(
                            entry.commit().index(),
                            Events.of(committed.last().term(), entry.commit(), entry.changes(), entry.notices()),
                            committed.batch().restores()))
                    .toList();
        }
    }

    private final LogTail<List<Line>>.Reader reader;
    private final long firstIndex;
    private final Predicate<Event> wanted;
    private final Runnable readmit;
    private final IntSupplier openStreams;
    private final OutputStream out;
    private long nextHeartbeat = System.nanoTime();
    private boolean unflushed;

    /** {@code readmit} is run before anything is written, and ends the stream with its refusal. */
    EventStream(
            LogTail<List<Line>> tail,
            long firstIndex,
            Predicate<Event> wanted,
            Runnable readmit,
            IntSupplier openStreams,
            OutputStream out) {
        this.openStreams = openStreams;
        this.reader = tail.from(firstIndex);
        this.firstIndex = firstIndex;
        this.wanted = wanted;
        this.readmit = readmit;
        this.out = out;
    }

    /** Runs until the client leaves or stalls. If the stream cannot go on, its last line says why. */
    void run() throws IOException {
        try {
            OptionalLong restore = OptionalLong.empty();
            while (restore.isEmpty()) {
                restore = advance();
            }
            endWith("a snapshot was restored at index %d: read the state again, and follow from the next index"
                    .formatted(restore.getAsLong()));
        } catch (LogTail.Gap gap) {
            endWith(String.valueOf(gap.getMessage()));
        } catch (Refusal refusal) {
            endWith(refusal.getMessage());
        } catch (DataAccessException _) {
            endWith("PostgreSQL is not answering");
        } catch (InterruptedException _) {
            // The flag stays clear, since the server is waiting for this last line to be written.
            endWith("this service is shutting down");
        }
    }

    /** Writes what there is, unless it comes to a restore, whose index it then gives. */
    private OptionalLong advance() throws IOException, InterruptedException {
        Optional<List<Line>> batch = reader.next(Duration.ofNanos(nextHeartbeat - System.nanoTime()));
        beatIfDue();
        while (batch.isPresent()) {
            readmit.run();
            for (Line line : batch.get()) {
                if (line.index() >= firstIndex) {
                    if (line.restores()) {
                        return OptionalLong.of(line.index());
                    }
                    write(line);
                }
            }
            beatIfDue();
            batch = reader.next(Duration.ZERO);
        }
        if (unflushed) {
            out.flush();
            unflushed = false;
        }
        // Many commits then cost a stream one wake and one write. A millisecond for each open stream keeps them all
        // to about a thousand writes a second.
        Thread.sleep(Math.clamp(openStreams.getAsInt(), LEAST_GATHERING_MILLIS, MOST_GATHERING_MILLIS));
        return OptionalLong.empty();
    }

    private void beatIfDue() throws IOException {
        if (System.nanoTime() - nextHeartbeat >= 0) {
            readmit.run();
            out.write(EMPTY_LINE);
            out.flush();
            nextHeartbeat = System.nanoTime() + HEARTBEAT.toNanos();
        }
    }

    private void write(Line line) throws IOException {
        boolean begun = false;
        for (Event event : line.events()) {
            if (wanted.test(event)) {
                if (begun) {
                    out.write(',');
                } else {
                    out.write(("{\"Index\":" + line.index() + ",\"Events\":[").getBytes(UTF_8));
                    begun = true;
                }
                out.write(event.json());
            }
        }
        if (begun) {
            out.write(LINE_END);
            unflushed = true;
        }
    }

    private void endWith(String cause) throws IOException {
        out.write((Json.API.writeValueAsString(Map.of("Error", cause)) + "\n").getBytes(UTF_8));
    }
}
