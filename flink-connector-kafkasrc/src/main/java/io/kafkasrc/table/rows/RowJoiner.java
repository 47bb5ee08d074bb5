package io.kafkasrc.table.rows;

import java.io.Serializable;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Puts a key row, a value row and metadata together. The value wins where both hold a field. */
final class RowJoiner implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int arity;
    private final Fields keyFields;
    private final Fields valueFields;
    private final int[] metadataPositions;

    RowJoiner(RowType output, int[] keyPositions, int[] valuePositions, int[] metadataPositions) {
        this.arity = output.getFieldCount();
        this.keyFields = new Fields(output, keyPositions);
        this.valueFields = new Fields(output, valuePositions);
        this.metadataPositions = metadataPositions;
    }

    RowData join(RowKind kind, @Nullable RowData key, @Nullable RowData value, @Nullable Object[] metadata) {
        GenericRowData row = new GenericRowData(kind, arity);
        keyFields.copy(key, row);
        valueFields.copy(value, row);
        for (int i = 0; i < metadata.length; i++) {
            row.setField(metadataPositions[i], metadata[i]);
        }
        return row;
    }

    private static final class Fields implements Serializable {
        private static final long serialVersionUID = 1L;

        private final int[] positions;
        private final RowData.FieldGetter[] getters;

        Fields(RowType output, int[] positions) {
            this.positions = positions;
            this.getters = IntStream.range(0, positions.length)
                    .mapToObj(i -> RowData.createFieldGetter(output.getTypeAt(positions[i]), i))
                    .toArray(RowData.FieldGetter[]::new);
        }

        void copy(@Nullable RowData from, GenericRowData to) {
            for (int i = 0; from != null && i < positions.length; i++) {
                to.setField(positions[i], getters[i].getFieldOrNull(from));
            }
        }
    }
}
