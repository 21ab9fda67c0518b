package dev.caravan.web.monitor;

import dev.caravan.web.Permit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The far end of a stream of this process's log. */
public interface LogReader {
    void send(byte[] lines) throws IOException;

    /** Sends a heartbeat if one is due, and tells whether the reader is still there, and still allowed. */
    boolean keepAlive() throws IOException;

    /** An application that is no service of the control plane has one as a bean. */
    interface Opener {
        /** A plain stream is bare text, and any other is the API's JSON frames. */
        LogReader open(HttpServletRequest request, HttpServletResponse response, boolean plain, Permit permit)
                throws IOException;
    }
}
