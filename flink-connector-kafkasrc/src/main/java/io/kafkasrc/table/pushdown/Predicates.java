package io.kafkasrc.table.pushdown;

import static java.util.stream.Collectors.toSet;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.BIGINT;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.DATE;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.INTEGER;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE;

import io.kafkasrc.config.TopicNames;
import io.kafkasrc.table.rows.Metadata;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.VarCharType;

/** Finds the {@link Bounds} of a query's predicates. Whatever it does not understand leaves nothing out. */
public final class Predicates {

    /** A range of partitions is spelled out, up to this many. */
    private static final int MAX_LISTED_PARTITIONS = 1_000;

    private final Map<String, Metadata> metadataByColumn = new HashMap<>();
    private final ZoneId sessionZone;

    public Predicates(ResolvedSchema schema, ZoneId sessionZone) {
        this.sessionZone = sessionZone;
        for (Metadata metadata : Metadata.values()) {
            metadata.columnIn(schema).ifPresent(column -> metadataByColumn.put(column.getName(), metadata));
        }
    }

    /** The bounds of the records that satisfy all of {@code predicates}. */
    public Bounds allOf(List<ResolvedExpression> predicates) {
        return predicates.stream().map(this::of).reduce(Bounds.ALL, Bounds::and);
    }

    private Bounds of(ResolvedExpression predicate) {
        if (!(predicate instanceof CallExpression call)) {
            return Bounds.ALL;
        }
        List<ResolvedExpression> operands = call.getResolvedChildren();
        if (call.getFunctionDefinition().equals(BuiltInFunctionDefinitions.AND)) {
            return allOf(operands);
        }
        if (call.getFunctionDefinition().equals(BuiltInFunctionDefinitions.OR)) {
            return operands.stream().map(this::of).reduce(Bounds::or).orElse(Bounds.ALL);
        }
        return Comparison.of(call.getFunctionDefinition())
                .flatMap(comparison -> operands.get(1) instanceof ValueLiteralExpression
                        ? compare(operands.get(0), comparison, operands.get(1))
                        : compare(operands.get(1), comparison.mirrored(), operands.get(0)))
                .orElse(Bounds.ALL);
    }

    private Optional<Bounds> compare(ResolvedExpression left, Comparison comparison, ResolvedExpression right) {
        if (!(right instanceof ValueLiteralExpression literal)) {
            return Optional.empty();
        }
        if (left instanceof ValueLiteralExpression name) {
            return name.getValueAs(String.class)
                    .flatMap(text ->
                            literal.getValueAs(String.class).map(value -> PlannedBounds.read(text, comparison, value)));
        }
        List<LogicalType> casts = new ArrayList<>();
        ResolvedExpression inner = left;
        while (inner instanceof CallExpression call
                && call.getFunctionDefinition().equals(BuiltInFunctionDefinitions.CAST)) {
            casts.add(call.getOutputDataType().getLogicalType());
            inner = call.getResolvedChildren().get(0);
        }
        Metadata metadata =
                inner instanceof FieldReferenceExpression field ? metadataByColumn.get(field.getName()) : null;
        if (metadata == null || !casts.stream().allMatch(type -> isSafeCast(metadata, type))) {
            return Optional.empty();
        }
        return switch (metadata) {
            case TOPIC -> topics(comparison, literal).map(Bounds::ofTopics);
            case PARTITION -> exactNumber(literal).map(number -> Bounds.ofPartitions(partitions(comparison, number)));
            case OFFSET ->
                exactNumber(literal)
                        .map(number -> Bounds.ofOffsets(from(comparison, number), until(comparison, number)));
            // Producers set timestamps in any order, so an old one can follow any other: only a start is safe.
            case TIMESTAMP ->
                earliestTime(literal, casts)
                        .filter(time -> comparison.limitsFromBelow())
                        .map(time -> Bounds.since(time.toEpochMilli()));
            default -> Optional.empty();
        };
    }

    /** Whether a cast keeps every value of the column, or, for a time, can only round it down. */
    private static boolean isSafeCast(Metadata metadata, LogicalType type) {
        boolean holdsAnyLong = type.is(BIGINT)
                || (type instanceof DecimalType decimal && decimal.getPrecision() - decimal.getScale() >= 19);
        return switch (metadata) {
            case TOPIC -> type instanceof VarCharType text && text.getLength() >= TopicNames.MAX_LENGTH;
            case PARTITION -> holdsAnyLong || type.is(INTEGER);
            case OFFSET -> holdsAnyLong;
            case TIMESTAMP -> type.isAnyOf(TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_WITHOUT_TIME_ZONE, DATE);
            default -> false;
        };
    }

    private static Optional<Choice<String>> topics(Comparison comparison, ValueLiteralExpression literal) {
        return literal.getValueAs(String.class)
                .filter(TopicNames::isLegal)
                .filter(name -> comparison == Comparison.EQUAL || comparison == Comparison.NOT_EQUAL)
                .map(name -> new Choice<>(comparison == Comparison.NOT_EQUAL, Set.of(name)));
    }

    private static Choice<Integer> partitions(Comparison comparison, BigDecimal number) {
        Comparison range = comparison == Comparison.NOT_EQUAL ? Comparison.EQUAL : comparison;
        int from = (int) Math.min(from(range, number), Integer.MAX_VALUE);
        int until = (int) Math.min(until(range, number), Integer.MAX_VALUE);
        if (range.limitsFromAbove() && until - from <= MAX_LISTED_PARTITIONS) {
            return new Choice<>(comparison == Comparison.NOT_EQUAL, numbers(from, until));
        }
        return from <= MAX_LISTED_PARTITIONS ? Choice.only(numbers(0, from)).not() : Choice.all();
    }

    private static Set<Integer> numbers(int from, int until) {
        return IntStream.range(from, until).boxed().collect(toSet());
    }

    private static Optional<BigDecimal> exactNumber(ValueLiteralExpression literal) {
        return literal.getOutputDataType().getLogicalType().is(LogicalTypeFamily.EXACT_NUMERIC)
                ? literal.getValueAs(BigDecimal.class)
                : Optional.empty();
    }

    /** The least whole number that can satisfy the comparison. */
    private static long from(Comparison comparison, BigDecimal number) {
        if (!comparison.limitsFromBelow()) {
            return 0;
        }
        return comparison == Comparison.GREATER ? firstAbove(number) : firstAtOrAbove(number);
    }

    /** The whole number after the greatest that can satisfy the comparison. */
    private static long until(Comparison comparison, BigDecimal number) {
        if (!comparison.limitsFromAbove()) {
            return Long.MAX_VALUE;
        }
        return comparison == Comparison.LESS ? firstAtOrAbove(number) : firstAbove(number);
    }

    private static long firstAbove(BigDecimal number) {
        return firstAtOrAbove(number.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE));
    }

    private static long firstAtOrAbove(BigDecimal number) {
        return number.setScale(0, RoundingMode.CEILING)
                .max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValueExact();
    }

    /** The first instant that, after {@code casts}, can compare as at or after {@code literal}. */
    private Optional<Instant> earliestTime(ValueLiteralExpression literal, List<LogicalType> casts) {
        return switch (literal.getOutputDataType().getLogicalType().getTypeRoot()) {
            case DATE -> literal.getValueAs(LocalDate.class).map(date -> firstInstantAt(date.atStartOfDay()));
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                literal.getValueAs(LocalDateTime.class).map(this::firstInstantAt);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                literal.getValueAs(Instant.class)
                        .map(time -> casts.stream().allMatch(type -> type.is(TIMESTAMP_WITH_LOCAL_TIME_ZONE))
                                ? time
                                : firstInstantAt(LocalDateTime.ofInstant(time, sessionZone)));
            default -> Optional.empty();
        };
    }

    /** When the session's clocks first show {@code time}, or jump past it. */
    private Instant firstInstantAt(LocalDateTime time) {
        ZoneOffsetTransition change = sessionZone.getRules().getTransition(time);
        return change != null && change.isGap()
                ? change.getInstant()
                : time.atZone(sessionZone).withEarlierOffsetAtOverlap().toInstant();
    }
}
