package dev.caravan.agent.monitor;

import dev.caravan.agent.cluster.Vigil;
import dev.caravan.agent.files.Frames;
import dev.caravan.agent.files.Readers;
import dev.caravan.web.Permit;
import dev.caravan.web.monitor.LogReader;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;

/** Streams the agent's log as it does a task's, so that a slow control plane holds neither up. */
@Component
class AgentLogReaders implements LogReader.Opener {
    private final Readers readers;

    AgentLogReaders(Readers readers) {
        this.readers = readers;
    }

    @Override
    public LogReader open(HttpServletRequest request, HttpServletResponse response, boolean plain, Permit permit)
            throws IOException {
        Frames frames = readers.open(request, response, plain, Vigil.over(permit, () -> {}));
        return new LogReader() {
            @Override
            public void send(byte[] lines) throws IOException {
                frames.data("", 0, lines);
            }

            @Override
            public boolean keepAlive() throws IOException {
                return frames.keepAlive();
            }
        };
    }
}
