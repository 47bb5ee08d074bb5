package io.kafkasrc.format.binary;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Makes one binary row from a binary key row, a binary value row and metadata, by moving their bytes. */
public final class Splicer {
    private final Workspace workspace = new Workspace();
    private final Cells cells;
    private final RowLayout keyLayout;
    private final RowLayout valueLayout;
    private final RowLayout metadataLayout;
    private final RowLayout outputLayout;
    private final GenericRowData metadataRow;
    private final RowDataSerializer metadataSerializer;
    private final int[] required;

    /**
     * Each array gives the position among {@code types} of each field of that part.
     *
     * @throws Unsure for a type that has no layout here
     */
    public Splicer(List<LogicalType> types, int[] keyPositions, int[] valuePositions, int[] metadataPositions) {
        cells = new Cells(types.size());
        keyLayout = new RowLayout(types, keyPositions);
        valueLayout = new RowLayout(types, valuePositions);
        metadataLayout = new RowLayout(types, metadataPositions);
        outputLayout = new RowLayout(types);
        metadataRow = new GenericRowData(metadataPositions.length);
        metadataSerializer = new RowDataSerializer(
                Arrays.stream(metadataPositions).mapToObj(types::get).toArray(LogicalType[]::new));
        required = IntStream.range(0, types.size())
                .filter(i -> !types.get(i).isNullable())
                .toArray();
    }

    /** The row, or null if a NOT NULL column has no value, as when a key is deleted. The value wins over the key. */
    public @Nullable RowData splice(
            @Nullable BinaryRowData key, @Nullable BinaryRowData value, @Nullable Object[] metadata) {
        workspace.clear();
        cells.clear();
        if (key != null) {
            keyLayout.read(key, cells, workspace);
        }
        if (value != null) {
            valueLayout.read(value, cells, workspace);
        }
        if (metadata.length > 0) {
            for (int i = 0; i < metadata.length; i++) {
                metadataRow.setField(i, metadata[i]);
            }
            metadataLayout.read(metadataSerializer.toBinaryRow(metadataRow), cells, workspace);
        }
        for (int position : required) {
            if (cells.isNull(position)) {
                return null;
            }
        }
        return outputLayout.toRow(cells, workspace);
    }
}
