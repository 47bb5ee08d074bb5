package io.kafkasrc.format.binary;

import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Writes cells as a binary array: the count, a null bit for each element, the slots, and the rest. */
public final class ArrayLayout {
    private final Storage element;
    private final LogicalTypeRoot root;

    /** An array of the given elements. */
    public ArrayLayout(LogicalType elementType) {
        element = Storage.of(elementType);
        root = elementType.getTypeRoot();
    }

    /** Adds the first {@code count} cells to the workspace as an array, and returns its range. */
    public long write(Cells cells, int count, Workspace workspace) {
        return write(cells, null, count, workspace);
    }

    long write(Cells cells, int @Nullable [] order, int count, Workspace workspace) {
        if (count > Integer.MAX_VALUE / 16) {
            throw new Unsure("a very large array");
        }
        int headerSize = BinaryArrayData.calculateHeaderInBytes(count);
        int base = workspace.allocateZeros(Words.roundUp(headerSize + count * element.slotSize()));
        Words.putInt(workspace.bytes(), base, count);
        for (int i = 0; i < count; i++) {
            int cell = order == null ? i : order[i];
            if (cells.isNull(cell)) {
                element.checkNullable();
                workspace.bytes()[base + Integer.BYTES + (i >>> 3)] |= (byte) (1 << (i & 7));
            } else {
                long slot = element.write(withOneNaN(cells.get(cell)), base, workspace);
                // Narrow slots have nothing after them, so the word's spare zeros fall on slots yet to come, or on
                // slack.
                Words.put(workspace.bytes(), base + headerSize + i * element.slotSize(), slot);
            }
        }
        return workspace.since(base);
    }

    /** Flink's arrays, unlike its rows, store every NaN alike. */
    private long withOneNaN(long cell) {
        if (root == LogicalTypeRoot.DOUBLE) {
            return Double.doubleToLongBits(Double.longBitsToDouble(cell));
        }
        return root == LogicalTypeRoot.FLOAT ? Float.floatToIntBits(Float.intBitsToFloat((int) cell)) : cell;
    }
}
