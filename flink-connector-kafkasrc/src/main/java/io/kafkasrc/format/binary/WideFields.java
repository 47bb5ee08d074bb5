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
    private final int[] required;
    private final int headerSize;

    /** Field {@code i} comes from cell {@code i}. */
    WideFields(List<LogicalType> types) {
        storages = types.stream().map(Storage::of).toArray(Storage[]::new);
        required = IntStream.range(0, storages.length)
                .filter(i -> !storages[i].nullable())
                .toArray();
        headerSize = BinaryRowData.calculateBitSetWidthInBytes(storages.length);
    }

    @Override
    public void run(Workspace workspace, Cells cells, int base) {
        for (int field : required) {
            if (cells.isNull(field)) {
                storages[field].checkNullable();
            }
        }
        int slots = base + headerSize;
        Arrays.fill(workspace.bytes(), slots, slots + storages.length * Long.BYTES, (byte) 0);
        for (int first = 0; first < storages.length; first += Long.SIZE) {
            int count = Math.min(Long.SIZE, storages.length - first);
            long fields = -1L >>> (Long.SIZE - count);
            long present = cells.valueBits(first, count) & fields;
            // The last of these words can reach into the first slot, which then has to keep what it holds.
            int nullBits = base + 1 + first / Byte.SIZE;
            long nulls = ~present & fields;
            Words.put(workspace.bytes(), nullBits, Words.get(workspace.bytes(), nullBits) | nulls);
            for (; present != 0; present &= present - 1) {
                int field = first + Long.numberOfTrailingZeros(present);
                long slot = storages[field].write(cells.get(field), base, workspace);
                Words.put(workspace.bytes(), slots + field * Long.BYTES, slot);
            }
        }
    }
}
