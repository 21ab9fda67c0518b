package dev.caravan.web;

import dev.caravan.acl.Access;
import dev.caravan.model.Refusal;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.StateSource;
import dev.caravan.model.state.Tables;
import jakarta.servlet.http.HttpServletRequest;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/** Looks a request's secret up in the cluster's state. */
public record StateAuthenticator(Supplier<StateSource> states, Supplier<List<Credential>> others, InstantSource clock)
        implements Authenticator {
    @Override
    public Caller callerOf(HttpServletRequest request) {
        String secret = Authenticator.secretOf(request);
        return new Caller(
                accessOf(secret, stateFor(request)),
                () -> accessOf(secret, states.get().current()));
    }

    /** What a secret is worth in a state. The empty one is the anonymous caller's. */
    public Access accessOf(String secret, ClusterState state) {
        if (secret.isEmpty()) {
            return Access.anonymous(state);
        }
        Access access = state.by(Tables.ACL_TOKENS_BY_DIGEST, AclToken.digestOf(secret)).stream()
                .findAny()
                .map(token -> Access.of(state, token))
                .or(() -> others.get().stream()
                        .flatMap(kind -> kind.recognise(secret, state).stream())
                        .findFirst())
                .orElseThrow(() -> Caller.denied("ACL token not found"));
        if (access.expires() != null && !clock.instant().isBefore(access.expires())) {
            throw Caller.denied("ACL token expired");
        }
        return access;
    }

    /**
     * The bearer of a revoked token could ask for a stale read too, so that is honoured here only when PostgreSQL does
     * not answer.
     */
    private ClusterState stateFor(HttpServletRequest request) {
        try {
            ClusterState state = states.get().consistent();
            request.setAttribute(Query.CAUGHT_UP, true);
            return state;
        } catch (Refusal away) {
            if (request.getMethod().equals("GET") && Query.flag(request, "stale", false)) {
                return states.get().current();
            }
            throw away;
        }
    }
}
