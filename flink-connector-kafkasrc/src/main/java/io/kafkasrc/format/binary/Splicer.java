package io.kafkasrc.format.binary;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Makes one binary row from a binary key row, a binary value row and metadata, by moving their bytes. */
public final class Splicer {
    private final Workspace workspace = new Workspace();
    private final Cells cells;
    private final Steps<Workspace, RuntimeException> keyFields;
    private final Steps<Workspace, RuntimeException> valueFields;
    private final Steps<@Nullable Object[], RuntimeException> metadataFields;
    private final RowLayout outputLayout;
    private final int[] required;

    /** Set if a value holds every field but the metadata at the end, so that a key adds nothing to it. */
    private final @Nullable Appender appender;

    /**
     * Each array gives the position among {@code types} of each field of that part.
     *
     * @throws Unsure for a type that has no layout here
     */
    public Splicer(List<LogicalType> types, int[] keyPositions, int[] valuePositions, int[] metadataPositions) {
        cells = new Cells(types.size());
        keyFields = new RowLayout(types, keyPositions).readers();
        valueFields = new RowLayout(types, valuePositions).readers();
        metadataFields = new Steps<>(IntStream.range(0, metadataPositions.length)
                .mapToObj(i -> metadataField(types, i, metadataPositions[i]))
                .toList());
        outputLayout = new RowLayout(types);
        required = IntStream.range(0, types.size())
                .filter(i -> !types.get(i).isNullable())
                .toArray();
        int leading = types.size() - metadataPositions.length;
        appender = required.length == 0
                        && Arrays.equals(
                                valuePositions, IntStream.range(0, leading).toArray())
                ? new Appender(types, leading)
                : null;
    }

    /** The row, or null if a NOT NULL column has no value, as when a key is deleted. The value wins over the key. */
    public @Nullable RowData splice(
            @Nullable BinaryRowData key, @Nullable BinaryRowData value, @Nullable Object[] metadata) {
        workspace.clear();
        cells.clear();
        metadataFields.run(metadata, cells, 0);
        if (appender != null && value != null) {
            return appender.append(value, cells, workspace);
        }
        read(key, keyFields);
        read(value, valueFields);
        for (int position : required) {
            if (cells.isNull(position)) {
                return null;
            }
        }
        return outputLayout.toRow(cells, workspace);
    }

    private void read(@Nullable BinaryRowData row, Steps<Workspace, RuntimeException> fields) {
        if (row != null) {
            long copy = workspace.add(row.getSegments()[0].getArray(), row.getOffset(), row.getSizeInBytes());
            fields.run(workspace, cells, Workspace.start(copy));
        }
    }

    private Step<@Nullable Object[], RuntimeException> metadataField(List<LogicalType> types, int index, int position) {
        Consumer<Object> setter = setter(types, position);
        return (values, unused, base) -> {
            Object value = values[index];
            if (value != null) {
                setter.accept(value);
            }
        };
    }

    /** Sets a cell to one of Flink's internal values. Flink's own writer lays out all but the usual ones. */
    private Consumer<Object> setter(List<LogicalType> types, int position) {
        LogicalType type = types.get(position);
        if (type.isAnyOf(LogicalTypeRoot.INTEGER, LogicalTypeRoot.BIGINT)) {
            return number -> cells.set(position, ((Number) number).longValue());
        }
        if (type.is(LogicalTypeFamily.TIMESTAMP) && BinaryRowData.isInFixedLengthPart(type)) {
            return time -> cells.set(position, ((TimestampData) time).getMillisecond());
        }
        if (type.is(LogicalTypeFamily.CHARACTER_STRING)) {
            return text -> {
                byte[] bytes = ((StringData) text).toBytes();
                cells.set(position, workspace.add(bytes, 0, bytes.length));
            };
        }
        RowDataSerializer serializer = new RowDataSerializer(type);
        Steps<Workspace, RuntimeException> field = new RowLayout(types, new int[] {position}).readers();
        return value -> read(serializer.toBinaryRow(GenericRowData.of(value)), field);
    }
}
