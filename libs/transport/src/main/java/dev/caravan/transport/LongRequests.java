package dev.caravan.transport;

import org.jspecify.annotations.Nullable;

/** The requests that stay open by design, and so must not hold up a shutdown. */
public final class LongRequests {
    public static final String EVENT_STREAM = "/v1/event/stream";

    private LongRequests() {}

    /** Reads the query as it was sent, since parsing would refuse a malformed one before the API can say why. */
    public static boolean isBlockingQuery(String method, @Nullable String rawQuery) {
        return method.equals("GET")
                && rawQuery != null
                && (rawQuery.startsWith("index=") || rawQuery.contains("&index="));
    }
}
