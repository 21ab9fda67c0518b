package dev.caravan.bench;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** One scrape of the cluster's metrics. */
record Metrics(List<Series> all) {
    private static final Pattern LINE = Pattern.compile("(?m)^caravan_(\\w+)(\\{.*\\})? (\\S+)$");

    record Series(String name, String labels, double value) {}

    static Metrics parse(String prometheusText) {
        return new Metrics(LINE.matcher(prometheusText)
                .results()
                .map(line -> new Series(
                        line.group(1),
                        Objects.requireNonNullElse(line.group(2), ""),
                        Double.parseDouble(line.group(3))))
                .toList());
    }

    /** The sum of a name's series. */
    double sum(String name) {
        return sumWith(name, "");
    }

    long count(String name, String status) {
        return Math.round(sumWith(name, "status=\"" + status + "\""));
    }

    /** Whether the leader answered, without which every count would read as 0. */
    boolean isLed() {
        return all.stream().anyMatch(series -> series.name().equals("publish_lag"));
    }

    long allocations() {
        return Math.round(sum("allocations"));
    }

    long running() {
        return count("allocations", "running");
    }

    long readyNodes() {
        return count("nodes", "ready");
    }

    /** Pending evaluations, and commands whose orders or events Kafka has yet to take. */
    long backlog() {
        return count("evaluations", "pending") + Math.round(sum("publish_lag") + sum("event_lag"));
    }

    private double sumWith(String name, String label) {
        return all.stream()
                .filter(series -> series.name().equals(name) && series.labels().contains(label))
                .mapToDouble(Series::value)
                .sum();
    }
}
