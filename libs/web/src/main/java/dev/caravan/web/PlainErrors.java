package dev.caravan.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.UnsatisfiedServletRequestParameterException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.NoHandlerFoundException;
import org.springframework.web.util.DisconnectedClientHelper;
import tools.jackson.core.JacksonException;

/** Answers every failure with its status and one line of plain text, which the stock CLI prints as it is. */
final class PlainErrors implements HandlerExceptionResolver, Ordered {
    static final String CONTENT_TYPE = "text/plain;charset=UTF-8";
    private static final Logger LOG = LoggerFactory.getLogger(PlainErrors.class);

    private record Problem(int status, String cause) {
        Problem(Refusal refusal) {
            this(refusal.kind().status(), refusal.getMessage());
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        if (response.isCommitted()) {
            // Left unhandled, a failure in mid-answer breaks the connection, so that half an answer is not taken for
            // all.
            return DisconnectedClientHelper.isClientDisconnectedException(failure) ? new ModelAndView() : null;
        }
        Problem problem = describe(request, failure);
        if (failure instanceof ErrorResponse standard) {
            standard.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
        }
        response.resetBuffer();
        response.setStatus(problem.status());
        if (problem.status() == Refusal.Kind.TOO_MANY.status() && !response.containsHeader(HttpHeaders.RETRY_AFTER)) {
            response.setHeader(HttpHeaders.RETRY_AFTER, "1");
        }
        response.setContentType(CONTENT_TYPE);
        response.setHeader("X-Content-Type-Options", "nosniff");
        try {
            response.getOutputStream().write(problem.cause().getBytes(UTF_8));
        } catch (IOException _) {
            // The client has gone, and there is nobody left to tell.
        }
        return new ModelAndView();
    }

    private static Problem describe(HttpServletRequest request, Throwable failure) {
        return switch (failure) {
            case Refusal refusal -> new Problem(refusal);
            case CompletionException wrapper when wrapper.getCause() instanceof Refusal refusal -> new Problem(refusal);
            case JacksonException json ->
                JsonProblems.explain(json).map(Problem::new).orElseGet(() -> unexpected(request, json));
            case NoHandlerFoundException _ ->
                Unsupported.refusalOf(request.getRequestURI())
                        .map(Problem::new)
                        .orElseGet(() -> new Problem(404, "no route for " + request.getRequestURI()));
            case HttpRequestMethodNotSupportedException _ ->
                new Problem(
                        405,
                        "the method %s is not allowed for %s".formatted(request.getMethod(), request.getRequestURI()));
            case MethodArgumentTypeMismatchException mismatch ->
                new Problem(
                        400, "\"%s\" is not a valid value for %s".formatted(mismatch.getValue(), mismatch.getName()));
            case UnsatisfiedServletRequestParameterException unsatisfied ->
                new Problem(
                        400,
                        unsatisfied.getParamConditionGroups().stream()
                                .map(group -> String.join("&", group))
                                .sorted()
                                .collect(Collectors.joining(" or ", "the query string must have ", "")));
            case InvalidParameterException _ -> new Problem(400, "the query string is not properly encoded");
            case ErrorResponse standard
            when standard.getStatusCode().is4xxClientError() ->
                new Problem(
                        standard.getStatusCode().value(),
                        Objects.requireNonNullElse(standard.getBody().getDetail(), "the request is not valid"));
            default -> unexpected(request, failure);
        };
    }

    private static Problem unexpected(HttpServletRequest request, Throwable failure) {
        LOG.error("{} {} failed", request.getMethod(), request.getRequestURI(), failure);
        return new Problem(500, "internal error; the server's log has the details");
    }
}
