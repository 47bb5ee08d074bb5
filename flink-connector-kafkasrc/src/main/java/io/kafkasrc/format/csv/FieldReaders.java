package io.kafkasrc.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.ArrayLayout;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.RowLayout;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import io.kafkasrc.format.text.Base64Text;
import io.kafkasrc.format.text.NumberText;
import io.kafkasrc.format.text.TimeText;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Makes the reader for each SQL type, for one table. */
final class FieldReaders {
    private static final long LOWER_CASE = 0x20 * Words.LOW_BITS;
    private static final long TRUE = Words.of("true") | LOWER_CASE;
    private static final long FALSE = Words.of("false") | LOWER_CASE;

    /** The stock format reads dates with {@code java.sql.Date}, whose calendar is the Julian one before this. */
    private static final long FIRST_PLAIN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    private final CsvOptions options;
    private final NumberText number = new NumberText();
    private final TimeText times = new TimeText();

    FieldReaders(CsvOptions options) {
        this.options = options;
    }

    /** The null literal stands for a part of an array or a row, never for the whole. */
    FieldReader reader(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case ARRAY -> array(type.getChildren().get(0));
            case ROW -> row(type.getChildren());
            default -> nullable(scalar(type));
        };
    }

    private FieldReader nullable(FieldReader reader) {
        if (options.nullLiteral() == null) {
            return reader;
        }
        byte[] literal = options.nullLiteral().getBytes(UTF_8);
        return (text, workspace, cells, i) -> {
            if (Workspace.length(text) == literal.length && workspace.holds(text, literal)) {
                cells.setNull(i);
            } else {
                reader.read(text, workspace, cells, i);
            }
        };
    }

    private FieldReader scalar(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> (text, workspace, cells, i) -> cells.set(i, text);
            case BINARY, VARBINARY -> (text, workspace, cells, i) -> cells.set(i, Base64Text.decode(text, workspace));
            case BOOLEAN -> (text, workspace, cells, i) -> cells.set(i, isTrue(text, workspace) ? 1 : 0);
            default -> options.ignoreParseErrors() ? emptyAsNull(numberOrTime(type)) : numberOrTime(type);
        };
    }

    /** An empty number or time is a parse error, and the usual way to write a null. */
    private static FieldReader emptyAsNull(FieldReader reader) {
        return (text, workspace, cells, i) -> {
            if (Workspace.length(text) == 0) {
                cells.setNull(i);
            } else {
                reader.read(text, workspace, cells, i);
            }
        };
    }

    private FieldReader numberOrTime(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case TINYINT -> integer(Byte.MAX_VALUE);
            case SMALLINT -> integer(Short.MAX_VALUE);
            case INTEGER, INTERVAL_YEAR_MONTH -> integer(Integer.MAX_VALUE);
            case BIGINT, INTERVAL_DAY_TIME -> integer(Long.MAX_VALUE);
            case FLOAT ->
                (text, workspace, cells, i) -> cells.set(
                        i, Float.floatToRawIntBits(scan(text, workspace).toFloat()));
            case DOUBLE ->
                (text, workspace, cells, i) -> cells.set(
                        i, Double.doubleToRawLongBits(scan(text, workspace).toDouble()));
            case DECIMAL -> decimal(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            case DATE -> date();
            case TIME_WITHOUT_TIME_ZONE -> time(Cells.powerOfTen(3 - LogicalTypeChecks.getPrecision(type)));
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(TimeText.Form.of(type, ' '));
            default -> throw new Unsure("the type " + type);
        };
    }

    /** Any other word is false, but a long one could be "true" among spaces. */
    private static boolean isTrue(long text, Workspace workspace) {
        int length = Workspace.length(text);
        long word = Words.get(workspace.bytes(), Workspace.start(text), length) | LOWER_CASE;
        if (length > 4 && word != FALSE) {
            throw CsvScanner.unexpected();
        }
        return word == TRUE;
    }

    private FieldReader integer(long max) {
        return (text, workspace, cells, i) -> cells.set(i, scan(text, workspace).toLong(max));
    }

    private FieldReader decimal(int precision, int scale) {
        return (text, workspace, cells, i) -> scan(text, workspace).toDecimal(precision, scale, cells, i, workspace);
    }

    private NumberText scan(long text, Workspace workspace) {
        checkWhole(text, number.scan(workspace.bytes(), Workspace.start(text)));
        return number;
    }

    private FieldReader date() {
        if (ZoneId.systemDefault().getRules().getTransitions().stream()
                .anyMatch(change -> change.getDuration().toHours() >= 23)) {
            throw new Unsure("a DATE column in a time zone that once skipped a day");
        }
        return (text, workspace, cells, i) -> {
            cells.set(i, times.readDate(workspace.bytes(), Workspace.start(text)));
            checkWhole(text, times.end());
            if (cells.get(i) < FIRST_PLAIN_DAY) {
                throw new Unsure("a date before the Gregorian calendar");
            }
        };
    }

    private FieldReader time(long unit) {
        return (text, workspace, cells, i) -> {
            cells.set(i, times.readTime(workspace.bytes(), Workspace.start(text)) / unit * unit);
            checkWhole(text, times.end());
        };
    }

    private FieldReader timestamp(TimeText.Form form) {
        return (text, workspace, cells, i) -> {
            times.readTimestamp(form, workspace, Workspace.start(text), cells, i);
            checkWhole(text, times.end());
        };
    }

    private static void checkWhole(long text, int readTo) {
        if (readTo != Workspace.end(text)) {
            throw CsvScanner.unexpected();
        }
    }

    private FieldReader array(LogicalType elementType) {
        FieldReader element = nullable(scalar(elementType));
        ArrayLayout layout = new ArrayLayout(elementType);
        Cells elements = new Cells(0);
        return (text, workspace, cells, i) -> {
            int count = split(text, workspace, elements);
            for (int part = 0; part < count; part++) {
                element.read(elements.get(part), workspace, elements, part);
            }
            cells.set(i, layout.write(elements, count, workspace));
        };
    }

    private FieldReader row(List<LogicalType> types) {
        FieldReader[] fields =
                types.stream().map(type -> nullable(scalar(type))).toArray(FieldReader[]::new);
        RowLayout layout = new RowLayout(types);
        Cells values = new Cells(fields.length);
        return (text, workspace, cells, i) -> {
            int count = split(text, workspace, values);
            if (count == 0) {
                cells.setNull(i);
                return;
            }
            if (count != fields.length) {
                throw CsvScanner.unexpected();
            }
            for (int part = 0; part < count; part++) {
                fields[part].read(values.get(part), workspace, values, part);
            }
            cells.set(i, layout.write(values, workspace));
        };
    }

    /** Puts the ranges between element delimiters into cells, and counts them. White space alone has none. */
    private int split(long text, Workspace workspace, Cells parts) {
        byte[] bytes = workspace.bytes();
        int end = Workspace.end(text);
        int start = Workspace.start(text);
        int count = 0;
        boolean blank = true;
        for (int index = start; index <= end; index++) {
            if (index == end || bytes[index] == options.elementDelimiter()) {
                parts.extendTo(count);
                parts.set(count++, Workspace.range(start, index - start));
                start = index + 1;
            } else {
                blank &= (bytes[index] & 0xFF) <= ' ';
            }
        }
        return count == 1 && blank ? 0 : count;
    }
}
