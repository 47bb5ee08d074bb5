package io.kafkasrc.table.pushdown;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;

/**
 * Bounds as the plan holds them, and as {@code EXPLAIN} shows them: comparisons of two texts, such as {@code '$offset'
 * >= '100'}. They are never evaluated.
 *
 * <p>The plan must tell scans with different bounds apart, or the planner merges them. It cannot hold the query's own
 * predicates for that: when Flink applies them again, to load a compiled plan or to share a scan, it looks their
 * columns up among the physical ones only, and fails on metadata.
 */
public final class PlannedBounds {
    private static final String TOPIC = "$topic";
    private static final String PARTITION = "$partition";
    private static final String OFFSET = "$offset";
    private static final String TIMESTAMP = "$timestamp";

    private PlannedBounds() {}

    /** The filters to report as accepted. {@link Predicates} reads them back. */
    public static List<ResolvedExpression> of(Bounds bounds) {
        List<ResolvedExpression> filters = new ArrayList<>();
        if (!bounds.topics().isAll()) {
            filters.add(write(TOPIC, bounds.topics()));
        }
        if (!bounds.partitions().isAll()) {
            filters.add(write(PARTITION, bounds.partitions()));
        }
        if (bounds.fromOffset() > 0) {
            filters.add(write(OFFSET, Comparison.AT_LEAST, bounds.fromOffset()));
        }
        if (bounds.untilOffset() < Long.MAX_VALUE) {
            filters.add(write(OFFSET, Comparison.LESS, bounds.untilOffset()));
        }
        if (bounds.fromTimestamp() > 0) {
            filters.add(write(TIMESTAMP, Comparison.AT_LEAST, Instant.ofEpochMilli(bounds.fromTimestamp())));
        }
        return filters;
    }

    /** Reads one comparison of two texts. A query's own never get here: the planner has worked them out. */
    static Bounds read(String name, Comparison comparison, String value) {
        return switch (name) {
            case TOPIC -> Bounds.ofTopics(readChoice(comparison, value, topic -> topic));
            case PARTITION -> Bounds.ofPartitions(readChoice(comparison, value, Integer::valueOf));
            case OFFSET ->
                comparison == Comparison.LESS
                        ? Bounds.ofOffsets(0, Long.parseLong(value))
                        : Bounds.ofOffsets(Long.parseLong(value), Long.MAX_VALUE);
            case TIMESTAMP -> Bounds.since(Instant.parse(value).toEpochMilli());
            default -> Bounds.ALL;
        };
    }

    private static <T> Choice<T> readChoice(Comparison comparison, String values, Function<String, T> parser) {
        return new Choice<>(
                comparison == Comparison.NOT_EQUAL,
                Arrays.stream(values.split(","))
                        .filter(value -> !value.isEmpty())
                        .map(parser)
                        .collect(toSet()));
    }

    private static ResolvedExpression write(String name, Choice<? extends Comparable<?>> choice) {
        return write(
                name,
                choice.except() ? Comparison.NOT_EQUAL : Comparison.EQUAL,
                choice.values().stream().sorted().map(Object::toString).collect(joining(",")));
    }

    private static ResolvedExpression write(String name, Comparison comparison, Object value) {
        return CallExpression.permanent(
                comparison.function(),
                List.of(new ValueLiteralExpression(name), new ValueLiteralExpression(value.toString())),
                DataTypes.BOOLEAN().notNull());
    }
}
