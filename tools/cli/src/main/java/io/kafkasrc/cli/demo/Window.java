package io.kafkasrc.cli.demo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import java.io.PrintWriter;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.util.CollectionUtil;

/**
 * One row of a demo's query.
 *
 * @param start when the window starts, in UTC
 * @param partitions how many partitions fed it
 * @param counted how many events it counted
 * @param distinct how many different ones
 */
record Window(LocalDateTime start, long partitions, long counted, long distinct) {
    /** Waits for the query to end, and gives its rows in order of time. */
    static List<Window> allOf(TableResult query) {
        return CollectionUtil.iteratorToList(query.collect()).stream()
                .map(row -> new Window(row.getFieldAs(0), row.getFieldAs(1), row.getFieldAs(2), row.getFieldAs(3)))
                .sorted(Comparator.comparing(Window::start))
                .toList();
    }

    static long total(List<Window> windows) {
        return windows.stream().mapToLong(Window::counted).sum();
    }

    static boolean noneCountedTwice(List<Window> windows) {
        return windows.stream().allMatch(window -> window.counted == window.distinct);
    }

    /** Prints the windows beside what was written, and returns whether each event was counted once. */
    static boolean report(List<Window> windows, Map<LocalDateTime, Long> written, PrintWriter out) {
        out.printf(
                "   %-12s  %10s  %9s  %9s  %12s%n", "minute (UTC)", "partitions", "written", "counted", "distinct ids");
        for (Window window : windows) {
            out.printf(
                    "   %-12s  %10d  %,9d  %,9d  %,12d%n",
                    window.start.toLocalTime(),
                    window.partitions,
                    written.getOrDefault(window.start, 0L),
                    window.counted,
                    window.distinct);
        }
        boolean once = noneCountedTwice(windows)
                && windows.size() == written.size()
                && written.equals(windows.stream().collect(groupingBy(Window::start, summingLong(Window::counted))));
        out.printf(
                "%n%,d clicks written, %,d counted: %s%n",
                written.values().stream().mapToLong(Long::longValue).sum(),
                total(windows),
                once ? "every click was counted exactly once." : "FAILED, some were lost or counted twice.");
        return once;
    }
}
