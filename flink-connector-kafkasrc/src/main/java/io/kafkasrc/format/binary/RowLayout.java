package io.kafkasrc.format.binary;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;

/** Writes cells as a binary row: a byte for the row's kind, a null bit for each field, the slots, and the rest. */
public final class RowLayout {
    private final Field[] fields;
    private final Steps<Workspace, RuntimeException> writers;
    private final int headerSize;

    /** A row of all the cells. */
    public RowLayout(List<LogicalType> types) {
        this(types, IntStream.range(0, types.size()).toArray());
    }

    /** A row of the cells that {@code projection} lists. */
    public RowLayout(List<LogicalType> types, int[] projection) {
        headerSize = BinaryRowData.calculateBitSetWidthInBytes(projection.length);
        fields = new Field[projection.length];
        Arrays.setAll(
                fields,
                i -> new Field(
                        Storage.of(types.get(projection[i])),
                        projection[i],
                        headerSize + i * Long.BYTES,
                        1 + i / 8,
                        (byte) (1 << (i % 8))));
        boolean wide = fields.length > Steps.MOST_SPECIALIZED
                && Arrays.equals(projection, IntStream.range(0, types.size()).toArray());
        writers = new Steps<>(wide ? List.of(new WideFields(types)) : List.of(fields));
    }

    /** Adds the row to the workspace, and returns its range. */
    public long write(Cells cells, Workspace workspace) {
        int base = workspace.allocate(headerSize + fields.length * Long.BYTES);
        Words.zero(workspace.bytes(), base, headerSize);
        writers.run(workspace, cells, base);
        return workspace.since(base);
    }

    /** A row of kind INSERT with memory of its own. */
    public BinaryRowData toRow(Cells cells, Workspace workspace) {
        return workspace.toRow(write(cells, workspace), fields.length);
    }

    /** The reverse of {@link #toRow}: steps that set the cells from a row that is in the workspace. */
    Steps<Workspace, RuntimeException> readers() {
        return new Steps<>(Arrays.stream(fields)
                .<Step<Workspace, RuntimeException>>map(field -> field::read)
                .toList());
    }

    /** The steps that write the fields from {@code first} on, into a row that has the others. */
    Steps<Workspace, RuntimeException> writersFrom(int first) {
        return new Steps<>(List.of(fields).subList(first, fields.length));
    }

    /** One field: the cell that it comes from, and where its slot and its null bit are in the row. */
    private record Field(Storage storage, int cell, int slot, int nullByte, byte nullBit)
            implements Step<Workspace, RuntimeException> {
        @Override
        public void run(Workspace workspace, Cells cells, int base) {
            long content = 0;
            if (cells.isNull(cell)) {
                storage.checkNullable();
                workspace.bytes()[base + nullByte] |= nullBit;
            } else {
                content = storage.write(cells.get(cell), base, workspace);
            }
            Words.put(workspace.bytes(), base + slot, content);
        }

        void read(Workspace workspace, Cells cells, int base) {
            if ((workspace.bytes()[base + nullByte] & nullBit) != 0) {
                cells.setNull(cell);
            } else {
                cells.set(cell, storage.read(base + slot, base, workspace));
            }
        }
    }
}
