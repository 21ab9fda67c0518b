package dev.caravan.system.real;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the stock {@code nomad} command. */
final class StockCli {
    private StockCli() {}

    /** A test that asks for it is skipped where it is not installed. */
    static Path program() {
        Optional<Path> nomad = Stream.of(System.getenv("PATH").split(":", -1))
                .map(folder -> Path.of(folder, "nomad"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(nomad.isPresent(), "nomad is not on PATH");
        return nomad.get();
    }
}
