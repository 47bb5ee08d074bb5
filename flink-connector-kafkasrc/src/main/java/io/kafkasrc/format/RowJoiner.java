package io.kafkasrc.format;

import io.kafkasrc.format.binary.Splicer;
import io.kafkasrc.format.binary.Unsure;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Puts a key row, a value row and metadata together. The value wins where both hold a field, and a part that is null
 * gives nulls. Binary parts give a binary row, which Flink copies between operators in one piece.
 */
public final class RowJoiner implements Serializable {
    private static final long serialVersionUID = 1L;

    private final RowType output;
    private final Part keyPart;
    private final Part valuePart;
    private final int[] metadataPositions;
    private transient @Nullable Splicer splicer;
    private transient boolean hasOtherTypes;

    /** Each array gives the position in {@code output} of each field of that part. */
    public RowJoiner(RowType output, int[] keyPositions, int[] valuePositions, int[] metadataPositions) {
        this.output = output;
        this.keyPart = new Part(output, keyPositions);
        this.valuePart = new Part(output, valuePositions);
        this.metadataPositions = metadataPositions.clone();
    }

    /** Returns a new row. {@code metadata} holds Flink's internal values, and may be reused after the call. */
    public RowData join(RowKind kind, @Nullable RowData key, @Nullable RowData value, @Nullable Object[] metadata) {
        RowData row = null;
        if (!hasOtherTypes && isBinary(key) && isBinary(value)) {
            row = splice((BinaryRowData) key, (BinaryRowData) value, metadata);
        }
        if (row == null) {
            row = gather(key, value, metadata);
        }
        row.setRowKind(kind);
        return row;
    }

    private static boolean isBinary(@Nullable RowData part) {
        return part == null
                || (part instanceof BinaryRowData binary
                        && binary.getSegments().length == 1
                        && !binary.getSegments()[0].isOffHeap());
    }

    private @Nullable RowData splice(
            @Nullable BinaryRowData key, @Nullable BinaryRowData value, @Nullable Object[] metadata) {
        try {
            if (splicer == null) {
                splicer = new Splicer(output.getChildren(), keyPart.positions, valuePart.positions, metadataPositions);
            }
            return splicer.splice(key, value, metadata);
        } catch (Unsure e) {
            hasOtherTypes = splicer == null;
            return null;
        }
    }

    private RowData gather(@Nullable RowData key, @Nullable RowData value, @Nullable Object[] metadata) {
        GenericRowData row = new GenericRowData(output.getFieldCount());
        keyPart.copy(key, row);
        valuePart.copy(value, row);
        for (int i = 0; i < metadataPositions.length; i++) {
            row.setField(metadataPositions[i], metadata[i]);
        }
        return row;
    }

    private static final class Part implements Serializable {
        private static final long serialVersionUID = 1L;

        private final int[] positions;
        private final RowData.FieldGetter[] getters;

        Part(RowType output, int[] positions) {
            this.positions = positions.clone();
            getters = IntStream.range(0, positions.length)
                    .mapToObj(i -> RowData.createFieldGetter(
                            output.getTypeAt(positions[i]).copy(true), i))
                    .toArray(RowData.FieldGetter[]::new);
        }

        void copy(@Nullable RowData from, GenericRowData to) {
            for (int i = 0; from != null && i < positions.length; i++) {
                to.setField(positions[i], getters[i].getFieldOrNull(from));
            }
        }
    }
}
