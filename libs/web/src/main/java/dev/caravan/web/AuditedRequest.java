package dev.caravan.web;

import dev.caravan.acl.Principal;
import dev.caravan.model.audit.Actor;
import dev.caravan.model.audit.Attribution;
import dev.caravan.model.audit.AuditEntry;
import dev.caravan.model.audit.AuditEntry.Outcome;
import dev.caravan.model.audit.AuditTrail;
import dev.caravan.model.command.GuardedWrite;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.state.ClusterState;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerMapping;

/** Decides whether a request belongs in the audit trail, and what is said of it. */
final class AuditedRequest extends Attribution {
    /** They take a body, and change nothing. */
    private static final Set<String> QUESTIONS = Set.of(
            "/v1/jobs/parse",
            "/v1/jobs/statuses",
            "/v1/validate/job",
            "/v1/job/{id}/plan",
            "/v1/stacks/plan",
            "/v1/search",
            "/v1/search/fuzzy");

    /** These act on a GET too, or hand out every secret. */
    private static final Set<String> DEEDS = Set.of(
            "/v1/client/allocation/{allocation}/exec",
            "/v1/job/{id}/action",
            "/v1/operator/snapshot",
            "/v1/client/gc",
            "/v1/client/allocation/{allocation}/gc");

    private static final Set<String> READING_METHODS = Set.of("GET", "HEAD", "OPTIONS");
    private static final Pattern IN_A_NAMESPACE = Pattern.compile(
            "/v1/(job|allocation|evaluation|deployment|var|service|volume|stack|scaling|history|client/(allocation|fs)).*");

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final AuditTrail trail;
    private @Nullable Target named;
    private boolean settled;

    AuditedRequest(HttpServletRequest request, HttpServletResponse response, AuditTrail trail) {
        this.request = request;
        this.response = response;
        this.trail = trail;
    }

    void about(String namespace, String object) {
        named = new Target(namespace, object);
    }

    @Override
    public AuditEntry entryFor(GuardedWrite command, ClusterState state) {
        return entry(asked().confirmedBy(Target.of(command, state)), Outcome.DONE, 0);
    }

    /** Records what no commit has, once the status is known. */
    void settle() {
        if (settled || route().isEmpty()) {
            return;
        }
        settled = true;
        int status = response.getStatus();
        if (isDenied()) {
            trail.note(entry(asked(), Outcome.DENIED, status));
        } else if (status >= HttpServletResponse.SC_BAD_REQUEST) {
            if (acts()) {
                trail.note(entry(asked(), Outcome.FAILED, status));
            }
        } else if (!hasCommitted() && acts()) {
            trail.keep(entry(asked(), Outcome.DONE, 0));
        }
    }

    /** The cluster's calls to itself count only when they commit or are denied. */
    private boolean acts() {
        String route = route();
        return READING_METHODS.contains(request.getMethod())
                ? DEEDS.contains(route)
                : !QUESTIONS.contains(route) && !route.startsWith("/v1/internal/");
    }

    private AuditEntry entry(Target target, Outcome outcome, int status) {
        // An id need only tell apart the entries of one microsecond, and this way takes no lock.
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new AuditEntry(
                new UUID(random.nextLong(), random.nextLong()),
                Instant.now(),
                actor(),
                Sources.of(request),
                "",
                action(),
                target.namespace(),
                target.object(),
                outcome,
                status,
                0,
                1);
    }

    private Actor actor() {
        return Gate.knownCaller(request)
                .map(Caller::who)
                .map(AuditedRequest::actorOf)
                .orElseGet(() ->
                        isDenied() && !Authenticator.secretOf(request).isEmpty() ? Actor.UNKNOWN : Actor.ANONYMOUS);
    }

    private static Actor actorOf(Principal who) {
        return switch (who.kind()) {
            case ANONYMOUS -> Actor.ANONYMOUS;
            case TOKEN -> new Actor(Actor.Kind.TOKEN, who.id(), who.name());
            case TASK -> new Actor(Actor.Kind.TASK, who.id(), who.name());
            case NODE -> new Actor(Actor.Kind.NODE, who.id(), who.name());
            case SERVICE -> new Actor(Actor.Kind.SERVICE, who.id(), who.name());
        };
    }

    private boolean isDenied() {
        return response.getStatus() == HttpServletResponse.SC_FORBIDDEN;
    }

    private String route() {
        return request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE) instanceof String route
                ? route
                : "";
    }

    /** The method and route, with the names of the switches that are on. */
    private String action() {
        String action = request.getMethod() + " " + route();
        Takes takes = request.getQueryString() != null
                        && request.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE)
                                instanceof HandlerMethod handler
                ? handler.getMethodAnnotation(Takes.class)
                : null;
        String switches = takes == null
                ? ""
                : Stream.of(takes.flags())
                        .filter(flag -> parameter(flag)
                                .filter(value -> value.matches("(?i)|true|t|1"))
                                .isPresent())
                        .collect(Collectors.joining("&"));
        return switches.isEmpty() ? action : action + "?" + switches;
    }

    private Target asked() {
        if (named != null) {
            return named;
        }
        String route = route();
        String namespace = IN_A_NAMESPACE.matcher(route).matches()
                ? parameter("namespace").filter(name -> !name.isEmpty()).orElse(Namespace.DEFAULT)
                : "";
        // People mistake a token's secret for its accessor, so only a commit is trusted to name one.
        if (route.startsWith("/v1/acl/token")
                || !(request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE)
                        instanceof Map<?, ?> variables)) {
            return new Target(namespace, "");
        }
        return new Target(
                namespace,
                variables.entrySet().stream()
                        .sorted(Comparator.comparingInt(variable -> route.indexOf(variable.getKey() + "}")))
                        .map(variable -> StringUtils.trimLeadingCharacter(
                                variable.getValue().toString(), '/'))
                        .collect(Collectors.joining("/")));
    }

    private Optional<String> parameter(String name) {
        try {
            return Optional.ofNullable(request.getParameter(name));
        } catch (InvalidParameterException _) {
            // A query that cannot be read must not keep its request out of the trail.
            return Optional.empty();
        }
    }
}
