package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.ArrayLayout;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.MapLayout;
import io.kafkasrc.format.binary.RowLayout;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Workspace;
import io.kafkasrc.format.text.Base64Text;
import io.kafkasrc.format.text.NumberText;
import io.kafkasrc.format.text.TimeText;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Makes the reader for each SQL type, for one table. */
final class ValueReaders {
    private final JsonOptions options;
    private final JsonText text;
    private final TimeText times = new TimeText();

    ValueReaders(JsonOptions options, RowType physicalType) {
        this.options = options;
        // One DECIMAL anywhere in the table changes how the stock format holds every fraction.
        text = new JsonText(LogicalTypeChecks.hasNested(physicalType, DecimalType.class::isInstance));
    }

    /** Reads the fields of a row that {@code projection} lists, into the first cells of {@code cells}. */
    ObjectReader fields(RowType type, int[] projection, Cells cells) {
        BitSet wanted = new BitSet();
        Arrays.stream(projection).forEach(wanted::set);
        List<ValueReader> readers = IntStream.range(0, type.getFieldCount())
                .mapToObj(i -> wanted.get(i) ? reader(type.getTypeAt(i)) : skipper(type.getTypeAt(i)))
                .toList();
        return new ObjectReader(type.getFieldNames(), readers, cells, options.failOnMissingField());
    }

    ValueReader reader(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> (in, cells, i) -> cells.set(i, in.readBoolean());
            case TINYINT ->
                (in, cells, i) -> cells.set(i, in.readNumberOrQuoted().toLong(Byte.MAX_VALUE));
            case SMALLINT ->
                (in, cells, i) -> cells.set(i, in.readNumberOrQuoted().toLong(Short.MAX_VALUE));
            case INTEGER, INTERVAL_YEAR_MONTH -> new ValueReader.WholeNumber(Integer.MAX_VALUE);
            case BIGINT, INTERVAL_DAY_TIME -> new ValueReader.WholeNumber(Long.MAX_VALUE);
            case FLOAT ->
                (in, cells, i) ->
                        cells.set(i, Float.floatToRawIntBits(readSigned(in).toFloat()));
            case DOUBLE ->
                (in, cells, i) ->
                        cells.set(i, Double.doubleToRawLongBits(readSigned(in).toDouble()));
            case DECIMAL -> decimal(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            case CHAR, VARCHAR -> new ValueReader.Text((in, cells, i) -> cells.set(i, readAsText(in)));
            case BINARY, VARBINARY -> (in, cells, i) -> cells.set(i, Base64Text.decode(in.readString(), in.workspace));
            case DATE -> quoted((in, cells, i) -> cells.set(i, times.readDate(in.bytes, in.position)));
            case TIME_WITHOUT_TIME_ZONE -> time();
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(type);
            case ARRAY -> array(type.getChildren().get(0));
            case MAP, MULTISET -> map(new MapLayout(type), MapLayout.valueType(type));
            case ROW -> row((RowType) type);
            default -> throw new Unsure("the type " + type);
        };
    }

    /**
     * Skips the value of a column that is not needed. Its shape still counts: given an object or array that it does not
     * expect, the stock format loses its place, and that changes the other columns.
     */
    private ValueReader skipper(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> (in, cells, i) -> in.skipValue(0);
            // Broken base64 leaves the stock parser inside the string, which shows if it then goes on.
            case BINARY, VARBINARY -> options.ignoreParseErrors() ? reader(type) : (in, cells, i) -> in.skipScalar();
            case ARRAY -> itemSkipper('[', ']', skipper(type.getChildren().get(0)));
            case MAP, MULTISET -> itemSkipper('{', '}', skipper(MapLayout.valueType(type)));
            case ROW -> {
                ObjectReader fields = fields(
                        (RowType) type, new int[0], new Cells(type.getChildren().size()));
                yield (in, cells, i) -> fields.read(in);
            }
            default -> (in, cells, i) -> in.skipScalar();
        };
    }

    private static ValueReader itemSkipper(char open, char close, ValueReader item) {
        return (in, cells, i) -> {
            for (boolean more = in.enter(open, close); more; more = in.hasNext(close)) {
                if (open == '{') {
                    in.readName();
                }
                item.readNullable(in, cells, i);
            }
        };
    }

    /** Reads a number for a type that has two zeros. */
    private NumberText readSigned(JsonScanner in) {
        NumberText number = in.readNumberOrQuoted();
        if (options.throughTree() && number.isNegativeZero()) {
            throw new Unsure("a negative zero");
        }
        return number;
    }

    private static ValueReader decimal(int precision, int scale) {
        return (in, cells, i) -> in.readNumberOrQuoted().toDecimal(precision, scale, cells, i, in.workspace);
    }

    /** Reads a value that is no string. */
    private long readAsText(JsonScanner in) {
        int start = in.position;
        byte first = in.bytes[start];
        if (first == '{' || first == '[' || options.throughTree()) {
            return text.read(in);
        }
        in.skipScalar();
        return Workspace.range(start, in.position - start);
    }

    private ValueReader time() {
        int unit = StockTime.millisPerUnit();
        return quoted((in, cells, i) -> cells.set(i, (long) times.readTime(in.bytes, in.position) / unit * unit));
    }

    private ValueReader timestamp(LogicalType type) {
        TimeText.Form form = TimeText.Form.of(type, options.isoTimestamps() ? 'T' : ' ');
        return quoted((in, cells, i) -> times.readTimestamp(form, in.workspace, in.position, cells, i));
    }

    /** Reads the quotes around a date or a time. */
    private ValueReader quoted(ValueReader time) {
        return (in, cells, i) -> {
            in.skipQuoteAt(in.position);
            time.read(in, cells, i);
            in.skipQuoteAt(times.end());
        };
    }

    private ValueReader array(LogicalType elementType) {
        ValueReader element = reader(elementType);
        ArrayLayout layout = new ArrayLayout(elementType);
        Cells elements = new Cells(0);
        return (in, cells, i) -> {
            int count = 0;
            for (boolean more = in.enter('[', ']'); more; more = in.hasNext(']')) {
                elements.extendTo(count);
                element.readNullable(in, elements, count++);
            }
            cells.set(i, layout.write(elements, count, in.workspace));
        };
    }

    /** Reads a map, whose entries stay in {@code layout} until the next. */
    ValueReader map(MapLayout layout, LogicalType valueType) {
        ValueReader value = reader(valueType);
        return (in, cells, i) -> {
            layout.clear();
            for (boolean more = in.enter('{', '}'); more; more = in.hasNext('}')) {
                int entry = layout.addKey(in.readName());
                value.readNullable(in, layout.values(), entry);
            }
            cells.set(i, layout.write(in.workspace));
        };
    }

    private ValueReader row(RowType type) {
        int count = type.getFieldCount();
        ObjectReader fields = fields(type, IntStream.range(0, count).toArray(), new Cells(count));
        RowLayout layout = new RowLayout(type.getChildren());
        return (in, cells, i) -> cells.set(i, layout.write(fields.read(in), in.workspace));
    }
}
