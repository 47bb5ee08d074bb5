package io.kafkasrc.format.binary;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;

/** Writes cells as a binary row: a byte for the row's kind, a null bit for each field, the slots, and the rest. */
public final class RowLayout {
    private final int[] projection;
    private final Storage[] fields;
    private final int headerSize;

    /** A row of all the cells. */
    public RowLayout(List<LogicalType> types) {
        this(types, IntStream.range(0, types.size()).toArray());
    }

    /** A row of the cells that {@code projection} lists. */
    public RowLayout(List<LogicalType> types, int[] projection) {
        this.projection = projection.clone();
        fields = Arrays.stream(projection)
                .mapToObj(i -> new Storage(types.get(i)))
                .toArray(Storage[]::new);
        headerSize = BinaryRowData.calculateBitSetWidthInBytes(projection.length);
    }

    /** Adds the row to the workspace, and returns its range. */
    public long write(Cells cells, Workspace workspace) {
        int base = workspace.allocate(headerSize + fields.length * Long.BYTES);
        int slots = base + headerSize;
        for (int word = base; word < slots; word += Long.BYTES) {
            Words.put(workspace.bytes(), word, 0);
        }
        for (int i = 0; i < fields.length; i++) {
            int cell = projection[i];
            long slot = 0;
            if (cells.isNull(cell)) {
                fields[i].checkNullable();
                workspace.bytes()[nullByte(base, i)] |= nullBit(i);
            } else {
                slot = fields[i].write(cells.get(cell), base, workspace);
            }
            Words.put(workspace.bytes(), slots + i * Long.BYTES, slot);
        }
        return workspace.since(base);
    }

    /** A row of kind INSERT with memory of its own. */
    public BinaryRowData toRow(Cells cells, Workspace workspace) {
        return workspace.toRow(write(cells, workspace), fields.length);
    }

    /** The reverse of {@link #toRow}: adds a row of one segment to the workspace, and sets its fields' cells. */
    public void read(BinaryRowData row, Cells cells, Workspace workspace) {
        int base = workspace.allocate(row.getSizeInBytes());
        byte[] bytes = workspace.bytes();
        row.getSegments()[0].get(row.getOffset(), bytes, base, row.getSizeInBytes());
        for (int i = 0; i < fields.length; i++) {
            if ((bytes[nullByte(base, i)] & nullBit(i)) != 0) {
                cells.setNull(projection[i]);
            } else {
                cells.set(projection[i], fields[i].read(base + headerSize + i * Long.BYTES, base, workspace));
            }
        }
    }

    private static int nullByte(int base, int field) {
        return base + 1 + (field >>> 3);
    }

    private static byte nullBit(int field) {
        return (byte) (1 << (field & 7));
    }
}
