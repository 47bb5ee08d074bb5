package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.workload.Target;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The results as Markdown tables: one for throughput, one for all else. */
final class Report {
    private static final MathContext DIGITS = new MathContext(3);

    private Report() {}

    static String of(List<Comparison> results) {
        List<List<String>> throughput = new ArrayList<>();
        List<List<String>> other = new ArrayList<>();
        for (Comparison result : results) {
            for (Target target : result.workload().targets()) {
                if (target.figure() == Figure.THROUGHPUT && result.workload().mainFigure() == Figure.THROUGHPUT) {
                    throughput.add(throughputRow(result, target));
                } else {
                    other.add(otherRow(result, target));
                }
            }
        }
        return table(
                        List.of(
                                "Workload",
                                "kafkasrc, M/s",
                                "Apache, M/s",
                                "Ratio",
                                "Must",
                                "Goal",
                                "Verdict",
                                "CPU ns/record",
                                "Apache's"),
                        throughput)
                + table(List.of("Workload", "Figure", "kafkasrc", "Apache", "Ratio", "Must", "Goal", "Verdict"), other);
    }

    /** One line for each of a workload's figures, to be read while the others still run. */
    static List<String> lines(Comparison result) {
        return result.workload().targets().stream()
                .map(target -> otherRow(result, target))
                .filter(row -> !(row.get(2) + row.get(3)).isEmpty())
                .map(row -> "| " + String.join(" | ", row) + " |")
                .toList();
    }

    /** The median advantage, and its range over the rounds. */
    private static String ratio(Comparison result, Figure figure) {
        List<Double> rounds = result.advantages(figure);
        String median = times(result.advantage(figure));
        return rounds.size() < 2
                ? median
                : median + " (" + number(Collections.min(rounds)) + " to " + number(Collections.max(rounds)) + ")";
    }

    static String amount(double value, Figure figure) {
        return Double.isFinite(value) ? number(value) + " " + figure.unit() : "";
    }

    private static String times(double ratio) {
        return Double.isFinite(ratio) ? number(ratio) + "x" : "";
    }

    private static List<String> throughputRow(Comparison result, Target target) {
        return List.of(
                result.workload().name(),
                number(result.ourMedian(Figure.THROUGHPUT)),
                number(result.apacheMedian(Figure.THROUGHPUT)) + setting(result, Figure.THROUGHPUT),
                ratio(result, Figure.THROUGHPUT),
                times(target.must()),
                times(target.goal()),
                verdict(result, target),
                number(result.ourMedian(Figure.CPU_PER_RECORD)),
                number(result.apacheMedian(Figure.CPU_PER_RECORD)));
    }

    private static List<String> otherRow(Comparison result, Target target) {
        Figure figure = target.figure();
        boolean limited = !Double.isNaN(target.limit());
        String apache = amount(result.apacheMedian(figure), figure);
        return List.of(
                result.workload().name(),
                figure.label(),
                amount(result.ourMedian(figure), figure),
                apache.isEmpty() ? "" : apache + setting(result, figure),
                limited ? "" : ratio(result, figure),
                limited ? "at most " + number(target.limit()) : times(target.must()),
                times(target.goal()),
                verdict(result, target));
    }

    private static String verdict(Comparison result, Target target) {
        return target.verdict(result.ourMedian(target.figure()), result.advantage(target.figure()));
    }

    private static String setting(Comparison result, Figure figure) {
        return result.setting(figure) == Contender.APACHE_TUNED ? " (tuned)" : "";
    }

    private static String number(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString()
                : "";
    }

    private static String table(List<String> header, List<List<String>> rows) {
        if (rows.isEmpty()) {
            return "";
        }
        int[] widths = header.stream().mapToInt(String::length).toArray();
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        StringBuilder text = new StringBuilder("\n");
        line(text, header, widths, ' ');
        line(text, Collections.nCopies(widths.length, ""), widths, '-');
        rows.forEach(row -> line(text, row, widths, ' '));
        return text.toString();
    }

    private static void line(StringBuilder text, List<String> cells, int[] widths, char filler) {
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            text.append('|').append(filler).append(cell);
            text.append(String.valueOf(filler).repeat(widths[column] - cell.length() + 1));
        }
        text.append("|\n");
    }
}
