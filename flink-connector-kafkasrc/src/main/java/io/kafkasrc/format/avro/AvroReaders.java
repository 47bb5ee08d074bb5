package io.kafkasrc.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.format.binary.ArrayLayout;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.MapLayout;
import io.kafkasrc.format.binary.RowLayout;
import io.kafkasrc.format.binary.Step;
import io.kafkasrc.format.binary.Steps;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Makes the reader for a step of Avro's plan and the SQL type that its value becomes. */
final class AvroReaders {

    private AvroReaders() {}

    /** Reads a value; of a row, only the fields that {@code projection} lists, if there is one. */
    static AvroReader of(Action action, LogicalType type, int @Nullable [] projection) {
        return switch (action.kind()) {
            case "ERROR" -> AvroSkippers.mismatch();
            case "READER_UNION" -> of(action.chosenBranch(), type, projection);
            case "WRITER_UNION" ->
                AvroReader.oneOf(action.branches().stream()
                        .map(branch -> of(branch, type, projection))
                        .toList());
            case "CONTAINER" ->
                action.writerType().equals("MAP") ? map(action.item(), type) : array(action.item(), type);
            case "RECORD" -> row(action, type, projection);
            case "ENUM" ->
                AvroReader.oneOf(
                        action.symbols().stream().map(AvroReaders::symbol).toList());
            default ->
                action.writerType().equals("NULL") ? (in, cells, i) -> cells.setNull(i) : primitive(action, type);
        };
    }

    private static AvroReader primitive(Action action, LogicalType type) {
        String written = action.writerType();
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> (in, cells, i) -> cells.set(i, in.readBoolean() ? 1 : 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME_WITHOUT_TIME_ZONE -> integer(written);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(integer(written), type);
            case FLOAT ->
                written.equals("FLOAT")
                        ? (in, cells, i) -> cells.set(i, in.readBits(Float.BYTES))
                        : converting(integer(written), value -> Float.floatToRawIntBits((float) value));
            case DOUBLE ->
                switch (written) {
                    case "DOUBLE" -> (in, cells, i) -> cells.set(i, in.readBits(Double.BYTES));
                    case "FLOAT" ->
                        (in, cells, i) -> cells.set(
                                i, Double.doubleToRawLongBits(Float.intBitsToFloat((int) in.readBits(Float.BYTES))));
                    default -> converting(integer(written), value -> Double.doubleToRawLongBits((double) value));
                };
            case CHAR, VARCHAR -> (in, cells, i) -> cells.set(i, in.readString());
            case BINARY, VARBINARY -> bytes(action);
            case DECIMAL ->
                decimal(bytes(action), LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            default -> throw new Unsure("the type " + type);
        };
    }

    private static AvroReader integer(String written) {
        return switch (written) {
            case "INT" -> (in, cells, i) -> cells.set(i, in.readInt());
            case "LONG" -> (in, cells, i) -> cells.set(i, in.readLong());
            default -> throw new Unsure("the Avro type " + written + " in a column of whole numbers");
        };
    }

    private static AvroReader converting(AvroReader reader, LongUnaryOperator conversion) {
        return (in, cells, i) -> {
            reader.read(in, cells, i);
            cells.set(i, conversion.applyAsLong(cells.get(i)));
        };
    }

    /** The stock format takes the number for milliseconds, whatever the precision. */
    private static AvroReader timestamp(AvroReader millis, LogicalType type) {
        if (TimestampData.isCompact(LogicalTypeChecks.getPrecision(type))) {
            return millis;
        }
        return (in, cells, i) -> {
            millis.read(in, cells, i);
            cells.setFineTimestamp(i, cells.get(i), 0, in.workspace);
        };
    }

    private static AvroReader bytes(Action action) {
        if (!action.writerType().equals("FIXED")) {
            return (in, cells, i) -> cells.set(i, in.readBytes());
        }
        int size = action.fixedSize();
        return (in, cells, i) -> cells.set(i, in.readFixed(size));
    }

    private static AvroReader decimal(AvroReader unscaledBytes, int precision, int scale) {
        return (in, cells, i) -> {
            unscaledBytes.read(in, cells, i);
            byte[] bytes = in.workspace.bytes();
            int start = Workspace.start(cells.get(i));
            int length = Workspace.length(cells.get(i));
            if (length == 0) {
                throw new Unsure("a decimal without bytes");
            } else if (length <= Long.BYTES) {
                long unscaled = Long.reverseBytes(Words.get(bytes, start)) >> (Long.SIZE - length * Byte.SIZE);
                cells.setDecimal(i, unscaled, precision, in.workspace);
            } else {
                BigInteger unscaled = new BigInteger(bytes, start, length);
                // No decimal has more bits, and counting the digits of a huge number would be slow.
                DecimalData decimal = unscaled.bitLength() > 128
                        ? null
                        : DecimalData.fromBigDecimal(new BigDecimal(unscaled, scale), precision, scale);
                cells.setDecimal(i, decimal, in.workspace);
            }
        };
    }

    private static AvroReader symbol(Mirror symbol) {
        if (symbol.target() == null) {
            return AvroSkippers.mismatch();
        }
        byte[] name = symbol.toString().getBytes(UTF_8);
        return (in, cells, i) -> cells.set(i, in.workspace.add(name, 0, name.length));
    }

    private static AvroReader array(Action item, LogicalType type) {
        LogicalType elementType =
                expect(type, LogicalTypeRoot.ARRAY).getChildren().get(0);
        AvroReader element = of(item, elementType, null);
        ArrayLayout layout = new ArrayLayout(elementType);
        Cells elements = new Cells(0);
        return (in, cells, i) -> {
            int count = 0;
            for (int block = in.readBlock(false); block > 0; block = in.readBlock(false)) {
                for (int left = block; left > 0; left--) {
                    elements.extendTo(count);
                    element.read(in, elements, count++);
                }
            }
            cells.set(i, layout.write(elements, count, in.workspace));
        };
    }

    private static AvroReader map(Action item, LogicalType type) {
        MapLayout layout = new MapLayout(expect(type, LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET));
        AvroReader value = of(item, MapLayout.valueType(type), null);
        return (in, cells, i) -> {
            layout.clear();
            int firstBlock = in.readBlock(false);
            for (int block = firstBlock; block > 0; block = in.readBlock(false)) {
                for (int left = block; left > 0; left--) {
                    value.read(in, layout.values(), layout.addKey(in.readString()));
                }
            }
            cells.set(i, layout.writeThroughByteKeys(firstBlock, in.workspace));
        };
    }

    private static AvroReader row(Action action, LogicalType type, int @Nullable [] projection) {
        List<LogicalType> types = expect(type, LogicalTypeRoot.ROW).getChildren();
        int[] kept = projection == null ? IntStream.range(0, types.size()).toArray() : projection;
        BitSet wanted = new BitSet();
        Arrays.stream(kept).forEach(wanted::set);

        List<Step<AvroInput, BadRecordException>> steps = new ArrayList<>();
        Iterator<Mirror> readerFields = action.readerFields().iterator();
        for (Action field : action.fields()) {
            if (field.kind().equals("SKIP")) {
                steps.add(AvroSkippers.of(field).into(0));
            } else {
                int index = position(readerFields.next());
                LogicalType fieldType = types.get(index);
                // A decimal is the one value that Avro can read and the stock format then refuse.
                boolean read = wanted.get(index)
                        || LogicalTypeChecks.hasNested(fieldType, nested -> nested.is(LogicalTypeRoot.DECIMAL));
                steps.add((read ? of(field, fieldType, null) : AvroSkippers.of(field)).into(index));
            }
        }
        for (Mirror value : action.defaults()) {
            Mirror field = readerFields.next();
            steps.add(byDefault(value, field.call("schema"), types.get(position(field)))
                    .into(position(field)));
        }

        Steps<AvroInput, BadRecordException> fields = new Steps<>(steps);
        Cells values = new Cells(types.size());
        RowLayout layout = new RowLayout(types, kept);
        return (in, cells, i) -> {
            fields.run(in, values, 0);
            cells.set(i, layout.write(values, in.workspace));
        };
    }

    private static AvroReader byDefault(Mirror value, Mirror schema, LogicalType type) {
        if (value.target() == null) {
            return (in, cells, i) -> cells.setNull(i);
        }
        byte[] encoded = InstalledAvro.encode(value, schema);
        AvroReader reader = of(Action.resolve(schema, schema), type, null);
        return (in, cells, i) -> in.readFrom(encoded, reader, cells, i);
    }

    private static int position(Mirror field) {
        return field.call("pos").as(Integer.class);
    }

    private static LogicalType expect(LogicalType type, LogicalTypeRoot... roots) {
        if (!type.isAnyOf(roots)) {
            throw new Unsure("the type " + type);
        }
        return type;
    }
}
