package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.trial.Figure;
import java.util.List;
import java.util.Locale;

/** The throughput ratios as an SVG bar chart, in which Apache's connector is a line at 1x. */
final class Chart {
    private static final int WIDTH = 820;
    private static final int LEFT = 350;
    private static final int LONGEST_BAR = 410;
    private static final int TOP = 48;
    private static final int ROW = 28;

    private Chart() {}

    static String of(List<Comparison> results) {
        List<Comparison> rows = results.stream()
                .filter(result -> result.workload().mainFigure() == Figure.THROUGHPUT
                        && Double.isFinite(result.advantage(Figure.THROUGHPUT)))
                .toList();
        double largest = rows.stream()
                .mapToDouble(result -> result.advantage(Figure.THROUGHPUT))
                .reduce(1, Math::max);
        double unit = LONGEST_BAR / largest;
        int bottom = TOP + rows.size() * ROW;
        StringBuilder svg = new StringBuilder(format("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" width="%1$d" height="%2$d"
                     font-family="sans-serif" font-size="13" fill="#1f2328">
                <rect width="100%%" height="100%%" rx="6" fill="#ffffff"/>
                <text x="16" y="28" font-size="15" font-weight="bold">Throughput, as a multiple of Apache's connector</text>
                """, WIDTH, bottom + ROW));
        for (int row = 0; row < rows.size(); row++) {
            double ratio = rows.get(row).advantage(Figure.THROUGHPUT);
            int y = TOP + row * ROW;
            String label =
                    rows.get(row).workload().description().replace("&", "&amp;").replace("<", "&lt;");
            svg.append(format("<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", LEFT - 10, y + 14, label));
            svg.append(format(
                    "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"19\" fill=\"#4c9be8\"/>\n",
                    LEFT, y, ratio * unit));
            svg.append(format(
                    "<text x=\"%.1f\" y=\"%d\" font-weight=\"bold\">%.1fx</text>\n",
                    LEFT + ratio * unit + 6, y + 14, ratio));
        }
        return svg.append(format("""
                <path d="M%1$.1f %2$d V%3$d" stroke="#1f2328" stroke-dasharray="4 3"/>
                <text x="%1$.1f" y="%4$d" text-anchor="middle">Apache, 1x</text>
                </svg>
                """, LEFT + unit, TOP - 6, bottom, bottom + 16))
                .toString();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on this class path.
    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
