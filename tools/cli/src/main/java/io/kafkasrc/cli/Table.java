package io.kafkasrc.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help;

/** Rows under a header, in columns as wide as their contents. */
public final class Table {
    private static final int GAP = 2;
    private static final int MAX_WIDTH = 1000;

    private final List<String[]> rows = new ArrayList<>();

    public Table(String... header) {
        rows.add(header);
    }

    /** Adds a row. A null shows as a dash, and cells beyond the header are left out. */
    public void add(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells)
                .limit(rows.getFirst().length)
                .map(cell -> Objects.toString(cell, "-"))
                .toArray(String[]::new));
    }

    public void print(PrintWriter out) {
        Help.Column[] columns = IntStream.range(0, rows.getFirst().length)
                .mapToObj(column -> new Help.Column(width(column) + GAP, 0, Help.Column.Overflow.WRAP))
                .toArray(Help.Column[]::new);
        Help.TextTable table = Help.TextTable.forColumns(Help.defaultColorScheme(Help.Ansi.OFF), columns);
        rows.forEach(table::addRowValues);
        table.toString().lines().map(String::stripTrailing).forEach(out::println);
    }

    private int width(int column) {
        return Math.min(
                MAX_WIDTH,
                rows.stream().mapToInt(row -> row[column].length()).max().orElse(0));
    }
}
