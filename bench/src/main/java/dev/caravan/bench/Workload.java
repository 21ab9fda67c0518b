package dev.caravan.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What all workloads share: where their clusters live, and how they report. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100, optionListHeading = "%n")
abstract class Workload implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            order = 90,
            description =
                    "Where to keep the cluster's data for the run, and so which disk is measured (default: here).")
    Path parent = Path.of("");

    @Option(names = "--keep", order = 91, description = "Leave the data and the logs there afterwards.")
    boolean keep;

    @Option(names = "--json", order = 92, description = "Print the report as JSON.")
    boolean json;

    final Progress progress = Progress.onStandardError();

    abstract void run(Report report) throws IOException, InterruptedException;

    /** A cluster that has yet to be started, with some of its settings changed. */
    final Testbed testbed(Map<String, String> settings) throws IOException {
        if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
            throw new Abandoned("%s is not a directory that you can write to: choose another with --dir."
                    .formatted(parent.toAbsolutePath()));
        }
        return new Testbed(parent, keep, settings, progress);
    }

    @Override
    public final Integer call() throws InterruptedException {
        Report report = new Report(spec.name());
        try {
            run(report);
        } catch (Abandoned | IOException failure) {
            if (Children.isExiting()) {
                return 1;
            }
            report.check(
                    false,
                    failure instanceof Abandoned
                            ? "The run ended early: " + failure.getMessage()
                            : "The run ended early: " + failure);
        } finally {
            progress.clear();
        }
        spec.commandLine().getOut().println(json ? report.json() : report.text());
        return report.passed() ? 0 : 1;
    }
}
