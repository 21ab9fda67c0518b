package dev.caravan.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What a workload found: tables of figures, and checks. */
final class Report {
    private static final MathContext DIGITS = new MathContext(3);

    private record Check(String check, boolean passed) {}

    /** Named rows, with a figure for each column. */
    static final class Figures {
        private final List<String> columns;
        private final Map<String, List<BigDecimal>> rows = new LinkedHashMap<>();

        private Figures(List<String> columns) {
            this.columns = columns;
        }

        Figures row(String name, double... values) {
            rows.put(name, Arrays.stream(values).mapToObj(Report::rounded).toList());
            return this;
        }
    }

    private final String workload;
    private final Map<String, Figures> tables = new LinkedHashMap<>();
    private final List<Check> checks = new ArrayList<>();

    Report(String workload) {
        this.workload = workload;
    }

    /** A table with one figure in a row. */
    Figures table(String title) {
        return table(title, "");
    }

    Figures table(String title, String... columns) {
        return tables.computeIfAbsent(title, _ -> new Figures(List.of(columns)));
    }

    void check(boolean passed, String what) {
        checks.add(new Check(what, passed));
    }

    boolean passed() {
        return checks.stream().allMatch(Check::passed);
    }

    String text() {
        StringBuilder text = new StringBuilder("caravan bench " + workload + ", on " + machine() + "\n");
        int width = tables.entrySet().stream()
                .flatMap(table -> Stream.concat(Stream.of(table.getKey()), table.getValue().rows.keySet().stream()))
                .mapToInt(name -> name.length() + 2)
                .max()
                .orElse(0);
        tables.forEach((title, table) -> {
            text.append('\n').append(line(title, width, table.columns));
            table.rows.forEach((name, values) -> text.append(
                    line("  " + name, width, values.stream().map(Report::shown).toList())));
        });
        checks.forEach(check ->
                text.append(check.passed() ? "\nok      " : "\nFAILED  ").append(check.check()));
        return text.toString();
    }

    String json() {
        ObjectNode root =
                JsonMapper.shared().createObjectNode().put("workload", workload).put("machine", machine());
        ObjectNode figures = root.put("passed", passed()).putObject("figures");
        tables.forEach((title, table) -> {
            ObjectNode rows = figures.putObject(title);
            table.rows.forEach((name, values) -> {
                if (values.size() == 1) {
                    rows.put(name, values.getFirst());
                } else {
                    ObjectNode cells = rows.putObject(name);
                    IntStream.range(0, values.size()).forEach(i -> cells.put(table.columns.get(i), values.get(i)));
                }
            });
        });
        return root.putPOJO("checks", checks).toPrettyString();
    }

    private static String line(String name, int width, List<String> cells) {
        return cells.stream()
                        .map(cell -> "%16s".formatted(cell))
                        .collect(Collectors.joining("", name + " ".repeat(width - name.length()), ""))
                        .stripTrailing()
                + "\n";
    }

    /** To three digits, or to a whole number if that has more. A ratio to nothing counts as 0. */
    private static BigDecimal rounded(double value) {
        BigDecimal exact = BigDecimal.valueOf(Double.isFinite(value) ? value : 0);
        return Math.abs(value) >= 100 || value == Math.rint(value)
                ? exact.setScale(0, RoundingMode.HALF_UP)
                : exact.round(DIGITS);
    }

    private static String shown(BigDecimal value) {
        return String.format(Locale.ROOT, "%,." + Math.max(0, value.scale()) + "f", value);
    }

    private static String machine() {
        return "%d cores, %s %s, Java %s"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.version());
    }
}
