package io.kafkasrc.format.binary;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Writes the fields of a row that has too many for {@link Steps}. Such a row is often mostly null, in no pattern that a
 * processor could predict, so this sets the null bits a word at a time and visits only the fields that have values.
 */
final class WideFields implements Step<Workspace, RuntimeException> {
    private final Storage[] storages;
    private final int[] projection;
    private final int[] required;
    private final int headerSize;

    /** Field {@code i} comes from the cell {@code projection[i]}, which is of that type in {@code types}. */
    WideFields(List<LogicalType> types, int[] projection) {
        this.projection = projection.clone();
        storages =
                Arrays.stream(projection).mapToObj(types::get).map(Storage::of).toArray(Storage[]::new);
        required = IntStream.range(0, storages.length)
                .filter(i -> !storages[i].nullable())
                .toArray();
        headerSize = BinaryRowData.calculateBitSetWidthInBytes(projection.length);
    }

    @Override
    public void run(Workspace workspace, Cells cells, int base) {
        for (int field : required) {
            if (cells.isNull(projection[field])) {
                storages[field].checkNullable();
            }
        }
        int slots = base + headerSize;
        Arrays.fill(workspace.bytes(), slots, slots + projection.length * Long.BYTES, (byte) 0);
        for (int first = 0; first < projection.length; first += Long.SIZE) {
            int count = Math.min(Long.SIZE, projection.length - first);
            long present = cells.valueBits(projection, first, first + count);
            // The last of these words can reach into the first slot, which then has to keep what it holds.
            int nullBits = base + 1 + first / Byte.SIZE;
            long nulls = ~present & (-1L >>> (Long.SIZE - count));
            Words.put(workspace.bytes(), nullBits, Words.get(workspace.bytes(), nullBits) | nulls);
            for (; present != 0; present &= present - 1) {
                int field = first + Long.numberOfTrailingZeros(present);
                long slot = storages[field].write(cells.get(projection[field]), base, workspace);
                Words.put(workspace.bytes(), slots + field * Long.BYTES, slot);
            }
        }
    }
}
