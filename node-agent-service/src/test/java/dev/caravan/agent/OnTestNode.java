package dev.caravan.agent;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link TestNode} of its own, and stops its tasks afterwards. */
public abstract class OnTestNode {
    @TempDir
    protected Path directory;

    protected TestNode node;

    @BeforeEach
    void openNode() throws IOException {
        node = new TestNode(directory);
    }

    @AfterEach
    void closeNode() throws IOException {
        node.close();
    }
}
