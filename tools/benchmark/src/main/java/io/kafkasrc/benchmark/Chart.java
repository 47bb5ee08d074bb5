package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.benchmark.workload.Workloads;
import java.util.List;
import java.util.Locale;

/**
 * The headline ratios as an SVG bar chart, in which Apache's connector is the first unit of each bar. It brings its own background,
 * since a page's theme need not be the system's, which is all that an image can know.
 */
@SuppressWarnings("InlineFormatString") // The SVG is easier to read in one place.
final class Chart {
    /** The chart shows these groups whole. A run with none of them shows its other figures of throughput. */
    private static final List<String> HEADLINE = List.of("datastream", "sql", "sql-variants");

    private static final int WIDTH = 860;
    private static final int MARGIN = 20;
    private static final int BARS = 390;
    private static final int LONGEST_BAR = 270;
    private static final int TOP = 84;
    private static final int ROW = 27;

    private static final String FRAME = """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" width="%1$d" height="%2$d" role="img"
                 font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="13">
            <title>Throughput of kafkasrc, as a multiple of Apache's connector</title>
            <style>
            .card { fill: #ffffff; stroke: #d1d9e0 } text { fill: #1f2328 } .faint { fill: #59636e }
            .bar { fill: #2f81f7 } .base { fill: #afb8c1 }
            @media (prefers-color-scheme: dark) {
              .card { fill: #0d1117; stroke: #3d444d } text { fill: #f0f6fc } .faint { fill: #9198a1 }
              .base { fill: #57606a }
            }
            </style>
            <rect class="card" x="0.5" y="0.5" width="%3$d" height="%4$d" rx="8"/>
            <text x="20" y="32" font-size="16" font-weight="bold">Throughput, as a multiple of Apache's connector</text>
            <text class="faint" x="20" y="52">The grey part of a bar is Apache's connector, on its better setting.</text>
            <text class="faint" x="770" y="52" text-anchor="end">M records/s</text>
            <text class="faint" x="770" y="72" text-anchor="end">kafkasrc</text>
            <text class="faint" x="840" y="72" text-anchor="end">Apache</text>
            %5$s</svg>
            """;

    private static final String BAR = """
            <text x="%1$d" y="%3$d">%4$s</text>
            <rect class="bar" x="%5$d" y="%2$d" width="%6$.1f" height="18"/>
            <rect class="base" x="%5$d" y="%2$d" width="%7$.1f" height="18"/>
            <text x="%8$.1f" y="%3$d" font-weight="bold">%9$.1f×</text>
            <text x="770" y="%3$d" text-anchor="end">%10$.2f</text>
            <text class="faint" x="840" y="%3$d" text-anchor="end">%11$.2f</text>
            """;

    private Chart() {}

    static String of(List<Comparison> results) {
        List<Comparison> rows = rows(results);
        double unit = LONGEST_BAR / rows.stream().mapToDouble(Chart::ratio).reduce(1, Math::max);
        StringBuilder bars = new StringBuilder();
        for (int row = 0; row < rows.size(); row++) {
            bars.append(bar(rows.get(row), TOP + row * ROW, unit));
        }
        int height = TOP + rows.size() * ROW + MARGIN / 2;
        return String.format(Locale.ROOT, FRAME, WIDTH, height, WIDTH - 1, height - 1, bars);
    }

    private static List<Comparison> rows(List<Comparison> results) {
        List<Comparison> compared = results.stream()
                .filter(result -> result.workload().mainFigure() == Figure.THROUGHPUT && Double.isFinite(ratio(result)))
                .toList();
        List<String> names =
                Workloads.select(HEADLINE).stream().map(Workload::name).toList();
        List<Comparison> headline = compared.stream()
                .filter(result -> names.contains(result.workload().name()))
                .toList();
        return headline.isEmpty() ? compared : headline;
    }

    private static String bar(Comparison result, int y, double unit) {
        String label = result.workload().description().replace("&", "&amp;").replace("<", "&lt;");
        double length = ratio(result) * unit;
        return String.format(
                Locale.ROOT,
                BAR,
                label.startsWith("the same") ? 2 * MARGIN : MARGIN,
                y,
                y + 14,
                label,
                BARS,
                length,
                unit,
                BARS + Math.max(length, unit) + 6,
                ratio(result),
                result.ourMedian(Figure.THROUGHPUT),
                result.apacheMedian(Figure.THROUGHPUT));
    }

    private static double ratio(Comparison result) {
        return result.advantage(Figure.THROUGHPUT);
    }
}
