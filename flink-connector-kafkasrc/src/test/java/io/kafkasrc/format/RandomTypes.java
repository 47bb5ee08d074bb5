package io.kafkasrc.format;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.CharType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DayTimeIntervalType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.SmallIntType;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.TinyIntType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.YearMonthIntervalType;

/** Random table schemas, of every type that a format takes. */
record RandomTypes(Dice dice, Dialect dialect) {
    private static final List<String> PLAIN_NAMES =
            List.of("a", "id", "name", "eightchr", "thirteenchars", "aRatherLongColumnNameInTheMiddleOfIt");
    private static final List<String> ODD_NAMES = List.of("größe", "名前", "two words", "quo\"te", "back\\slash", "😀");

    enum Dialect {
        JSON,
        CSV,
        AVRO,
        /** With {@code timestamp_mapping.legacy} off. */
        AVRO_NEW_TIMESTAMPS
    }

    RowType table() {
        return row(0, dice.oneIn(30) ? dice.between(50, 140) : dice.between(1, 9));
    }

    private RowType row(int depth, int count) {
        List<RowType.RowField> fields = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String stem = dice.pick(dialect == Dialect.JSON && dice.oneIn(8) ? ODD_NAMES : PLAIN_NAMES);
            // The number goes anywhere but first, so that long names differ at their ends and in their middles.
            int cut = stem.offsetByCodePoints(0, dice.between(1, stem.codePointCount(0, stem.length())));
            fields.add(new RowType.RowField(stem.substring(0, cut) + i + stem.substring(cut), any(depth + 1)));
        }
        return new RowType(fields);
    }

    private LogicalType any(int depth) {
        LogicalType type = depth < (dialect == Dialect.CSV ? 2 : 4) && dice.oneIn(4) ? container(depth) : scalar(depth);
        return type.copy(!dice.oneIn(6));
    }

    private LogicalType container(int depth) {
        return switch (dialect == Dialect.CSV ? dice.pick(List.of(0, 4)) : dice.below(7)) {
            case 0, 1 -> new ArrayType(any(depth + 1));
            case 2, 3 -> new MapType(VarCharType.STRING_TYPE, any(depth + 1));
            case 4, 5 -> row(depth, dice.between(1, 4));
            default -> new MultisetType(VarCharType.STRING_TYPE);
        };
    }

    private LogicalType scalar(int depth) {
        boolean text = dialect == Dialect.JSON || dialect == Dialect.CSV;
        // Flink's Avro format takes its new timestamps only as columns, not inside them.
        boolean newTimestamps = dialect == Dialect.AVRO_NEW_TIMESTAMPS && depth == 1;
        int timestampPrecision = dice.below(text ? 10 : newTimestamps ? 7 : 4);
        int precision = dice.between(1, 38);
        return switch (dice.below(dialect == Dialect.JSON ? 19 : 17)) {
            case 0 -> new BooleanType();
            case 1 -> new TinyIntType();
            case 2 -> new SmallIntType();
            case 3 -> new IntType();
            case 4 -> new BigIntType();
            case 5 -> new FloatType();
            case 6 -> new DoubleType();
            case 7, 8 -> new DecimalType(precision, dice.below(precision + 1));
            case 9 -> new VarBinaryType(VarBinaryType.MAX_LENGTH);
            case 10 -> new DateType();
            case 11 -> new TimeType(dice.below(4));
            case 12 -> new TimestampType(timestampPrecision);
            case 13 -> text || newTimestamps ? new LocalZonedTimestampType(timestampPrecision) : new IntType();
            case 14 -> new CharType(3);
            case 17 -> new YearMonthIntervalType(YearMonthIntervalType.YearMonthResolution.MONTH);
            case 18 -> new DayTimeIntervalType(DayTimeIntervalType.DayTimeResolution.SECOND);
            default -> VarCharType.STRING_TYPE;
        };
    }
}
