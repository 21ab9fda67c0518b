package dev.caravan.dev;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command line of {@code caravan dev}. */
@Command(
        name = "caravan dev",
        sortOptions = false,
        description = "Starts a whole cluster on this machine: every service, PostgreSQL, Kafka and node agents.",
        footer = {"", "Example:", "  caravan dev --nodes 3 web.nomad.hcl"})
final class DevOptions {
    /** With more, their pools could take all of PostgreSQL's connections. */
    private static final int MOST_INSTANCES = 3;

    enum LogLevel {
        DEBUG,
        INFO,
        WARN,
        ERROR
    }

    @Option(names = "--port", paramLabel = "PORT", description = "The API's port on 127.0.0.1 (default 4646).")
    int port = 4646;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Where data and logs are kept (default .caravan).")
    Path dataDir = Path.of(".caravan");

    @Option(names = "--nodes", paramLabel = "N", description = "Node agents to start; 0 for none (default 1).")
    int nodes = 1;

    @Option(names = "--region", paramLabel = "NAME", description = "The region's name (default global).")
    String region = "global";

    @Option(
            names = "--heartbeat-ttl",
            paramLabel = "TIME",
            converter = DurationText.class,
            description = "A node is down after twice this much silence (default 10s).")
    Duration heartbeatTtl = Duration.ofSeconds(10);

    @Option(names = "--split", description = "Run Kafka and each service as a process of its own.")
    boolean split;

    @Option(
            names = "--instances",
            paramLabel = "N",
            description = "With --split, processes of each service (default 1).")
    int instances = 1;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "debug, info, warn or error (default info).")
    LogLevel logLevel = LogLevel.INFO;

    @Option(names = "--acl", description = "Require tokens. `caravan acl bootstrap` gives the first.")
    boolean acl;

    @Mixin
    NetworkOptions network = new NetworkOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Parameters(paramLabel = "JOB_FILE", description = "Jobs to run once the cluster is ready.")
    List<Path> jobFiles = new ArrayList<>();

    /** A parser that fills these options in. */
    CommandLine commandLine() {
        return new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
    }

    /** Refuses what cannot work, before anything is started. */
    void check() {
        require(
                !acl || jobFiles.isEmpty(),
                "With --acl, running a job takes a token: start without job files, then use `caravan acl bootstrap`.");
        require(port >= 1 && port <= 65_535, "--port must be from 1 to 65535.");
        require(
                !dataDir.toAbsolutePath().toString().contains(","),
                "Kafka cannot use a path with a comma in it: choose another --data-dir.");
        require(
                instances >= 1 && instances <= MOST_INSTANCES,
                "--instances must be from 1 to %d.".formatted(MOST_INSTANCES));
        require(instances == 1 || split, "--instances needs --split.");
        require(nodes >= 0, "--nodes must be 0 or more.");
        require(
                region.matches("[\\p{L}\\p{N}._-]+"),
                "--region must be a name of letters, digits, dots, dashes and underscores.");
        require(heartbeatTtl.isPositive(), "--heartbeat-ttl must be more than zero.");
        network.check(region, acl, nodes > 0);
        for (Path file : jobFiles) {
            require(
                    Files.isReadable(file) && !Files.isDirectory(file),
                    "The job file %s cannot be read.".formatted(file));
        }
    }

    String address() {
        return "%s://%s:%d".formatted(network.tlsDirectory == null ? "http" : "https", Ports.HOST, port);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new StartFailure(otherwise);
        }
    }

    static final class DurationText implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                return DurationFormatterUtils.parse(text, DurationFormat.Style.COMPOSITE);
            } catch (IllegalArgumentException _) {
                throw new TypeConversionException(
                        "'%s' is not a duration such as 1500ms, 10s or 1m30s".formatted(text));
            }
        }
    }
}
