package io.kafkasrc.format.binary;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;

/** Adds fields to the end of a binary row. That moves its parts whole, in half the time that laying it out anew takes. */
final class Appender {
    private final int oldArity;
    private final int oldHeaderSize;
    private final int arity;
    private final int headerSize;

    /** The old fields whose slots can point to bytes after the slots. */
    private final int[] pointers;

    private final Steps<Workspace, RuntimeException> newFields;

    /** For rows that have the first {@code oldArity} of the types. */
    Appender(List<LogicalType> types, int oldArity) {
        this.oldArity = oldArity;
        oldHeaderSize = BinaryRowData.calculateBitSetWidthInBytes(oldArity);
        arity = types.size();
        headerSize = BinaryRowData.calculateBitSetWidthInBytes(arity);
        pointers = IntStream.range(0, oldArity)
                .filter(i -> !Storage.of(types.get(i)).isAlwaysInSlot())
                .toArray();
        newFields = new RowLayout(types).writersFrom(oldArity);
    }

    /** A copy of a row of one array, with the later fields from {@code cells}. */
    BinaryRowData append(BinaryRowData row, Cells cells, Workspace workspace) {
        byte[] old = row.getSegments()[0].getArray();
        int oldFixedSize = oldHeaderSize + oldArity * Long.BYTES;
        int growth = headerSize + arity * Long.BYTES - oldFixedSize;
        int base = workspace.allocate(row.getSizeInBytes() + growth);
        byte[] bytes = workspace.bytes();
        int slots = base + headerSize;
        Words.zero(bytes, base, headerSize);
        System.arraycopy(old, row.getOffset(), bytes, base, oldHeaderSize);
        System.arraycopy(old, row.getOffset() + oldHeaderSize, bytes, slots, oldArity * Long.BYTES);
        System.arraycopy(
                old,
                row.getOffset() + oldFixedSize,
                bytes,
                base + oldFixedSize + growth,
                row.getSizeInBytes() - oldFixedSize);
        for (int field : pointers) {
            long slot = Words.get(old, row.getOffset() + oldHeaderSize + field * Long.BYTES);
            // A null is zero, and a value that is in its slot is negative.
            long isPointer = (-slot & ~slot) >> 63;
            Words.put(bytes, slots + field * Long.BYTES, slot + (Workspace.range(growth, 0) & isPointer));
        }
        newFields.run(workspace, cells, base);
        return workspace.toRow(workspace.since(base), arity);
    }
}
