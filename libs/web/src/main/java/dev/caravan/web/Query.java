package dev.caravan.web;

import dev.caravan.model.Refusal;
import dev.caravan.model.job.JobKey;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.LeaderContact;
import dev.caravan.model.state.Scope;
import dev.caravan.model.state.StateSource;
import dev.caravan.web.Listing.Position;
import dev.caravan.web.filter.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The parameters that all routes share, and the headers that answer them. A route takes one as an argument. */
public final class Query {
    static final String INDEX_HEADER = "X-Nomad-Index";
    static final String ALL_NAMESPACES = "*";
    /** Marks a request for which the replica has already taken in every write that was acknowledged before it. */
    static final String CAUGHT_UP = Query.class.getName() + ".caughtUp";

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final Supplier<StateSource> states;
    private final String namespace;

    Query(HttpServletRequest request, HttpServletResponse response, Supplier<StateSource> states) {
        this.request = request;
        this.response = response;
        this.states = states;
        this.namespace = namespaceOf(request);
    }

    static String namespaceOf(HttpServletRequest request) {
        String named = request.getParameter("namespace");
        return named == null || named.isEmpty() ? Namespace.DEFAULT : named;
    }

    /** A parameter, or the empty text if it is absent. */
    public String text(String name) {
        return Objects.requireNonNullElse(request.getParameter(name), "");
    }

    /** A switch that is off unless given. Given with no value, it is on. */
    public boolean flag(String name) {
        return flag(name, false);
    }

    public boolean flag(String name, boolean ifAbsent) {
        return flag(request, name, ifAbsent);
    }

    static boolean flag(HttpServletRequest request, String name, boolean ifAbsent) {
        String value = request.getParameter(name);
        if (value == null) {
            return ifAbsent;
        }
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "", "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw Refusal.invalid("%s must be true or false, not \"%s\"".formatted(name, value));
        };
    }

    /** A whole number that is not negative. */
    public long number(String name, long ifAbsent) {
        String value = text(name);
        try {
            long number = value.isEmpty() ? ifAbsent : Long.parseLong(value);
            if (number >= 0 || value.isEmpty()) {
                return number;
            }
        } catch (NumberFormatException _) {
            // Refused below, like a negative one.
        }
        throw Refusal.invalid("%s must be a whole number, 0 or more, not \"%s\"".formatted(name, value));
    }

    /** The one namespace that the request is about. */
    public String namespace() {
        if (namespace.equals(ALL_NAMESPACES) || namespace.contains("/")) {
            throw Refusal.invalid("this request needs the name of one namespace, not \"%s\"".formatted(namespace));
        }
        return namespace;
    }

    /** Whether a namespace is the one that the request names, or the request is for all, and its caller may see it. */
    public boolean spans(String name) {
        return names(name) && Gate.permitOf(request).shows(name);
    }

    /** The same, whoever the caller is. */
    public boolean names(String name) {
        return namespace.equals(name) || namespace.equals(ALL_NAMESPACES);
    }

    public JobKey job(String id) {
        return new JobKey(namespace(), id);
    }

    /**
     * The state to answer from. Given an {@code index}, it first waits for one of the scopes to change after that. It
     * sets the headers of a read, which stay if the route then refuses.
     */
    public ClusterState await(Scope... scopes) {
        return await(List.of(scopes));
    }

    public ClusterState await(List<Scope> scopes) {
        return await(_ -> scopes);
    }

    /** The same, for scopes that depend on the state, such as the allocations of a deployment's job. */
    public ClusterState await(Function<ClusterState, List<Scope>> scopesIn) {
        long seen = number("index", 0);
        Duration wait = patience();
        StateSource source = states.get();
        ClusterState state =
                flag("stale") || request.getAttribute(CAUGHT_UP) != null ? source.current() : source.consistent();
        List<Scope> scopes = scopesIn.apply(state);
        if (indexOf(state, scopes) <= seen) {
            state = source.awaitChange(scopes, seen, wait);
            Gate.readmit(request);
            scopes = scopesIn.apply(state);
        }
        response.setHeader(INDEX_HEADER, Long.toString(indexOf(state, scopes)));
        LeaderContact contact = leaderContact();
        response.setHeader("X-Nomad-KnownLeader", Boolean.toString(contact.known()));
        response.setHeader(
                "X-Nomad-LastContact", Long.toString(contact.silence().toMillis()));
        return state;
    }

    /** Only a stale read can be out of touch: any other has asked the database. */
    public LeaderContact leaderContact() {
        return flag("stale") ? states.get().leaderContact() : LeaderContact.PRESENT;
    }

    /** The page that the request asks for, where {@code filter} applies to what is shown. */
    public <R, V> List<V> page(Listing<R> listing, Stream<R> records, Function<R, V> view) {
        return page(listing, records, view, view);
    }

    /**
     * The page that the request asks for with {@code namespace}, {@code prefix}, {@code filter}, {@code reverse},
     * {@code per_page} and {@code next_token}.
     *
     * @param subject what {@code filter} applies to: the full form of a record whose list form is shown
     */
    public <R, V> List<V> page(Listing<R> listing, Stream<R> records, Function<R, ?> subject, Function<R, V> view) {
        Comparator<Position> order = flag("reverse") ? Comparator.reverseOrder() : Comparator.naturalOrder();
        long perPage = number("per_page", 0);
        Predicate<Position> inScope = inScope();
        String token = text("next_token");
        Position start = token.isEmpty() ? null : Position.ofToken(token);

        Listing.Page<R> page = listing.page(
                records,
                order,
                perPage == 0 ? Integer.MAX_VALUE : Math.clamp(perPage, 1, Integer.MAX_VALUE),
                position -> inScope.test(position) && (start == null || order.compare(position, start) >= 0),
                filter(subject));
        Position next = page.next();
        if (next != null) {
            response.setHeader("X-Nomad-NextToken", next.token());
        }
        return page.records().stream().map(view).toList();
    }

    /** How many records there are on all of the request's pages together. */
    public <R> long count(Listing<R> listing, Stream<R> records, Function<R, ?> subject) {
        Predicate<Position> inScope = inScope();
        return records.filter(record -> inScope.test(listing.positionOf(record)))
                .filter(filter(subject))
                .count();
    }

    private Predicate<Position> inScope() {
        String prefix = text("prefix");
        return position -> (position.namespace().isEmpty() || spans(position.namespace()))
                && position.id().startsWith(prefix);
    }

    /** The request's {@code filter}, as a test of records by their full form. */
    public <R> Predicate<R> filter(Function<R, ?> subject) {
        if (text("filter").isBlank()) {
            return _ -> true;
        }
        Filter filter = Filter.parse(text("filter"));
        return record -> filter.test(subject.apply(record));
    }

    /** The jitter keeps watchers that started together from returning together. */
    private Duration patience() {
        String text = text("wait");
        Duration asked = text.isEmpty()
                ? Duration.ZERO
                : GoDuration.parse(text)
                        .orElseThrow(() -> Refusal.invalid(
                                "wait must be a duration such as 30s or 1500ms, not \"%s\"".formatted(text)));
        Duration wait = asked.isZero() || asked.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : asked;
        return wait.plusNanos(ThreadLocalRandom.current().nextLong(wait.toNanos() / 16 + 1));
    }

    /** Never 0, which a client that sent it back would take for "do not wait". */
    private static long indexOf(ClusterState state, List<Scope> scopes) {
        long index = 1;
        for (Scope scope : scopes) {
            index = Math.max(index, state.lastChange(scope));
        }
        return index;
    }
}
