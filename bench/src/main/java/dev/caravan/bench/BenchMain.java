package dev.caravan.bench;

import dev.caravan.hcl.value.GoDuration;
import dev.caravan.hcl.value.ValueException;
import java.time.Duration;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point of {@code caravan bench}. */
@Command(
        name = "caravan bench",
        description = "Measures Caravan on this machine, with a throw-away cluster and simulated nodes.",
        subcommands = {Place.class, Watch.class, Soak.class, Overload.class},
        usageHelpWidth = 100,
        footer = """

            Examples:
              caravan bench place --jobs 20 --nodes 200
              caravan bench soak --duration 1h --json > soak.json

            The exit code is 1 if a check fails.""")
public final class BenchMain {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private BenchMain() {}

    /** The first argument is the word {@code bench}. */
    public static void main(String[] args) {
        // Kafka's client would otherwise complain that it has nowhere to log.
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        System.exit(commandLine().execute(Arrays.stream(args).skip(1).toArray(String[]::new)));
    }

    static CommandLine commandLine() {
        return new CommandLine(new BenchMain())
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, BenchMain::duration)
                .registerConverter(int.class, BenchMain::count)
                .setParameterExceptionHandler((mistake, _) -> {
                    mistake.getCommandLine().getErr().println(mistake.getMessage() + " (see --help)");
                    return CommandLine.ExitCode.USAGE;
                });
    }

    private static Duration duration(String text) {
        try {
            Duration duration = GoDuration.parse(text);
            if (duration.toSeconds() >= 1) {
                return duration;
            }
        } catch (ValueException _) {
            // Refused below, like one that is too short.
        }
        throw new CommandLine.TypeConversionException(
                "'%s' is not a duration of 1s or more, such as 90s or 20m".formatted(text));
    }

    private static int count(String text) {
        if (!text.matches("[1-9][0-9]{0,6}")) {
            throw new CommandLine.TypeConversionException(
                    "'%s' is not a whole number from 1 to 9999999".formatted(text));
        }
        return Integer.parseInt(text);
    }
}
