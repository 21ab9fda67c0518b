package dev.caravan.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Refusal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of record is listed: what {@code prefix} and {@code namespace} apply to, and the order of its pages,
 * which is by rank, then namespace, then id.
 */
public final class Listing<R> {
    private final ToLongFunction<R> rank;
    private final Function<R, String> id;
    private final Function<R, String> namespace;

    /** A place in the order. It stays meaningful as a token when the record that was there is gone. */
    record Position(long rank, String namespace, String id) implements Comparable<Position> {
        private static final Comparator<Position> ORDER = Comparator.comparingLong(Position::rank)
                .thenComparing(Position::namespace)
                .thenComparing(Position::id);

        static Position ofToken(String token) {
            try {
                String[] parts = token.split("\\.", 3);
                if (parts.length == 3) {
                    return new Position(Long.parseLong(parts[0]), parts[1], URLDecoder.decode(parts[2], UTF_8));
                }
            } catch (IllegalArgumentException _) {
                // Refused below, like a token of the wrong shape.
            }
            throw Refusal.invalid("next_token must be the X-Nomad-NextToken of the previous page");
        }

        /** The id is encoded because the token travels in a header. A namespace holds no dot. */
        String token() {
            return rank + "." + namespace + "." + URLEncoder.encode(id, UTF_8);
        }

        @Override
        public int compareTo(Position other) {
            return ORDER.compare(this, other);
        }
    }

    /** Some records in order, and the place of the one that follows them, if any does. */
    record Page<R>(List<R> records, @Nullable Position next) {}

    private record Placed<R>(Position position, R record) {}

    private Listing(ToLongFunction<R> rank, Function<R, String> id, Function<R, String> namespace) {
        this.rank = rank;
        this.id = id;
        this.namespace = namespace;
    }

    public static <R> Listing<R> byKey(Function<R, String> id) {
        return new Listing<>(_ -> 0, id, _ -> "");
    }

    /** Oldest first. */
    public static <R> Listing<R> byCreation(ToLongFunction<R> createIndex, Function<R, String> id) {
        return new Listing<>(createIndex, id, _ -> "");
    }

    /** Highest index first. */
    public static <R> Listing<R> latestFirst(ToLongFunction<R> index, Function<R, String> id) {
        return new Listing<>(record -> -index.applyAsLong(record), id, _ -> "");
    }

    /** The same, limited to the namespace that a request names. */
    public Listing<R> inNamespaces(Function<R, String> namespaceOf) {
        return new Listing<>(rank, id, namespaceOf);
    }

    Position positionOf(R record) {
        return new Position(rank.applyAsLong(record), namespace.apply(record), id.apply(record));
    }

    /**
     * Selects a page in one pass, holding no more than the page.
     *
     * @param inRange a cheap test, made before the other
     * @param wanted a costly test, made only of the records that could still be on the page
     */
    Page<R> page(
            Stream<R> records, Comparator<Position> order, int size, Predicate<Position> inRange, Predicate<R> wanted) {
        Comparator<Placed<R>> earliestFirst = Comparator.comparing(Placed::position, order);
        PriorityQueue<Placed<R>> kept = new PriorityQueue<>(earliestFirst.reversed());
        records.forEach(record -> {
            Position position = positionOf(record);
            boolean full = kept.size() > size;
            if ((!full || order.compare(position, kept.element().position()) < 0)
                    && inRange.test(position)
                    && wanted.test(record)) {
                kept.add(new Placed<>(position, record));
                if (full) {
                    kept.remove();
                }
            }
        });
        Position next = kept.size() > size ? kept.remove().position() : null;
        return new Page<>(
                kept.stream().sorted(earliestFirst).map(Placed::record).toList(), next);
    }
}
