package io.kafkasrc.table.pushdown;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.CAST;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.ScanFilter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.TypeLiteralExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.types.DataType;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PredicatesTest {
    private static final ResolvedSchema SCHEMA = ResolvedSchema.of(
            Column.physical("offset", DataTypes.BIGINT()),
            Column.metadata("topic", DataTypes.STRING(), null, true),
            Column.metadata("p", DataTypes.INT(), "partition", true),
            Column.metadata("o", DataTypes.BIGINT(), "offset", true),
            Column.metadata("ts", DataTypes.TIMESTAMP_LTZ(3), "timestamp", true));
    private static final Predicates PREDICATES = new Predicates(SCHEMA, ZoneId.of("Europe/Berlin"));
    private static final List<String> TOPICS = List.of("a", "b", "c", "a,b");
    private static final List<String> NUMBERS = List.of(
            "-1", "0", "1", "1.5", "2", "3", "999", "1000", "1001", "5000", "2147483648", "99999999999999999999");

    private record Place(String topic, int partition, long offset) {}

    private record Case(ResolvedExpression expression, Predicate<Place> truth) {}

    @Test
    void boundsHoldEveryRecordThatARandomPredicateKeepsAndSurviveThePlan() {
        Random random = new Random(1);
        int leftOut = 0;
        for (int i = 0; i < 3_000; i++) {
            Case predicate = randomCase(random, 3);
            Bounds bounds = PREDICATES.allOf(List.of(predicate.expression()));
            assertThat(PREDICATES.allOf(PlannedBounds.of(bounds))).isEqualTo(bounds);
            ScanFilter filter = bounds.toScanFilter().orElse(new ScanFilter(null, null, null, null, null));
            for (int j = 0; j < 50; j++) {
                Place place = new Place(TOPICS.get(random.nextInt(3)), nearANumber(random), nearANumber(random));
                if (!filter.keeps(new TopicPartition(place.topic(), place.partition()))
                        || (filter.fromOffset() != null && place.offset() < filter.fromOffset())
                        || (filter.untilOffset() != null && place.offset() >= filter.untilOffset())) {
                    leftOut++;
                    assertThat(predicate.truth().test(place))
                            .as("%s at %s", predicate.expression(), place)
                            .isFalse();
                }
            }
        }
        assertThat(leftOut).isGreaterThan(15_000);
    }

    @Test
    void rangesAreExact() {
        assertThat(bounds(column("o"), Comparison.GREATER, 5)).isEqualTo(Bounds.ofOffsets(6, Long.MAX_VALUE));
        assertThat(bounds(column("o"), Comparison.AT_MOST, 5)).isEqualTo(Bounds.ofOffsets(0, 6));
        assertThat(bounds(column("p"), Comparison.LESS, 2).partitions()).isEqualTo(Choice.only(Set.of(0, 1)));
        assertThat(bounds(column("p"), Comparison.GREATER, 1).partitions())
                .isEqualTo(Choice.only(Set.of(0, 1)).not());
    }

    @Test
    void castThatChangesValuesLeavesNothingOut() {
        assertThat(List.of(
                        bounds(cast("o", DataTypes.INT()), Comparison.LESS, 5),
                        bounds(cast("p", DataTypes.TINYINT()), Comparison.EQUAL, 1),
                        bounds(cast("topic", DataTypes.VARCHAR(1)), Comparison.EQUAL, "a"),
                        bounds(column("o"), Comparison.LESS, 5.0)))
                .containsOnly(Bounds.ALL);
    }

    @Test
    void timestampGivesOnlyAStart() {
        Instant time = Instant.parse("2024-06-01T00:00:00.123456Z");

        assertThat(start(column("ts"), time)).isEqualTo("2024-06-01T00:00:00.123Z");
        assertThat(bounds(column("ts"), Comparison.LESS, time)).isEqualTo(Bounds.ALL);
        assertThat(bounds(column("ts"), Comparison.AT_LEAST, Instant.ofEpochMilli(-1)))
                .isEqualTo(Bounds.ALL);
    }

    @Test
    void localTimeStartsWhenTheClocksFirstReachIt() {
        ResolvedExpression local = cast("ts", DataTypes.TIMESTAMP(3));

        assertThat(start(cast("ts", DataTypes.DATE()), LocalDate.parse("2024-06-01")))
                .isEqualTo("2024-05-31T22:00:00Z");
        assertThat(start(local, LocalDateTime.parse("2024-03-31T02:30"))).isEqualTo("2024-03-31T01:00:00Z");
        assertThat(start(local, LocalDateTime.parse("2024-10-27T02:30"))).isEqualTo("2024-10-27T00:30:00Z");
        assertThat(start(local, Instant.parse("2024-10-27T01:30:00Z"))).isEqualTo("2024-10-27T00:30:00Z");
    }

    private static String start(ResolvedExpression column, Object time) {
        return Instant.ofEpochMilli(bounds(column, Comparison.AT_LEAST, time).fromTimestamp())
                .toString();
    }

    private static Bounds bounds(ResolvedExpression left, Comparison comparison, Object value) {
        return PREDICATES.allOf(List.of(call(comparison.function(), left, new ValueLiteralExpression(value))));
    }

    private static int nearANumber(Random random) {
        return List.of(0, 2, 999, 4_999).get(random.nextInt(4)) + random.nextInt(4);
    }

    private static Case randomCase(Random random, int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(8);
        if (kind < 3) {
            return randomComparison(random);
        }
        Case left = randomCase(random, depth - 1);
        if (kind == 3) {
            return new Case(call(NOT, left.expression()), left.truth().negate());
        }
        Case right = randomCase(random, depth - 1);
        return kind < 6
                ? new Case(
                        call(AND, left.expression(), right.expression()),
                        left.truth().and(right.truth()))
                : new Case(
                        call(OR, left.expression(), right.expression()),
                        left.truth().or(right.truth()));
    }

    private static Case randomComparison(Random random) {
        String name = List.of("topic", "p", "o", "offset").get(random.nextInt(4));
        String topic = TOPICS.get(random.nextInt(TOPICS.size()));
        BigDecimal number = new BigDecimal(NUMBERS.get(random.nextInt(NUMBERS.size())));
        ToIntFunction<Place> order = switch (name) {
            case "topic" -> place -> place.topic().compareTo(topic);
            case "p" -> place -> BigDecimal.valueOf(place.partition()).compareTo(number);
            case "o" -> place -> BigDecimal.valueOf(place.offset()).compareTo(number);
            default -> place -> BigDecimal.ONE.compareTo(number);
        };
        ResolvedExpression literal = new ValueLiteralExpression(name.equals("topic") ? topic : number);
        Comparison comparison = Comparison.values()[random.nextInt(Comparison.values().length)];
        return random.nextBoolean()
                ? new Case(
                        call(comparison.function(), column(name), literal),
                        at -> holds(comparison, order.applyAsInt(at)))
                : new Case(
                        call(comparison.function(), literal, column(name)),
                        at -> holds(comparison, -order.applyAsInt(at)));
    }

    private static boolean holds(Comparison comparison, int order) {
        return switch (comparison) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
        };
    }

    private static ResolvedExpression column(String name) {
        return new FieldReferenceExpression(
                name, SCHEMA.getColumn(name).orElseThrow().getDataType(), 0, 0);
    }

    private static ResolvedExpression cast(String name, DataType type) {
        return CallExpression.permanent(CAST, List.of(column(name), new TypeLiteralExpression(type)), type);
    }

    private static ResolvedExpression call(BuiltInFunctionDefinition function, ResolvedExpression... operands) {
        return CallExpression.permanent(function, List.of(operands), DataTypes.BOOLEAN());
    }
}
