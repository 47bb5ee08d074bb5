package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import java.util.Arrays;
import java.util.List;

/** Finds a field by the bytes of its name, without making a string. */
final class FieldNames {
    static final int UNKNOWN = -1;

    /** Open addressing, at most an eighth full. A slot holds a field, or {@link #UNKNOWN}. */
    private final int[] table;

    private final int shift;
    private final byte[][] names;

    /** For each field, two words of its name, and then its length. Most names have no other bytes. */
    private final long[] keys;

    FieldNames(List<String> fields) {
        table = new int[16 * Integer.highestOneBit(fields.size() + 1)];
        Arrays.fill(table, UNKNOWN);
        shift = Long.numberOfLeadingZeros(table.length - 1L);
        names = fields.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        keys = new long[3 * names.length];
        for (int i = 0; i < names.length; i++) {
            int length = names[i].length;
            byte[] padded = Arrays.copyOf(names[i], length + Words.PAIR);
            keys[3 * i] = head(padded, 0, length);
            keys[3 * i + 1] = tail(padded, 0, length);
            keys[3 * i + 2] = length;
            int slot = firstSlot(keys[3 * i], keys[3 * i + 1]);
            while (table[slot] != UNKNOWN) {
                slot = nextSlot(slot);
            }
            table[slot] = i;
        }
    }

    /** The index of the field whose name is in a range of the workspace, or {@link #UNKNOWN}. */
    int find(long name, Workspace workspace) {
        int length = Workspace.length(name);
        long head = head(workspace.bytes(), Workspace.start(name), length);
        long tail = tail(workspace.bytes(), Workspace.start(name), length);
        for (int slot = firstSlot(head, tail); ; slot = nextSlot(slot)) {
            int field = table[slot];
            if (field == UNKNOWN
                    || (((keys[3 * field] ^ head) | (keys[3 * field + 1] ^ tail) | (keys[3 * field + 2] ^ length)) == 0
                            && (length <= Words.PAIR || workspace.holds(name, names[field])))) {
                return field;
            }
        }
    }

    private int firstSlot(long head, long tail) {
        return (int) ((head * 0x9E3779B97F4A7C15L + tail * 0xC2B2AE3D27D4EB4FL) >>> shift);
    }

    private int nextSlot(int slot) {
        return (slot + 1) & (table.length - 1);
    }

    private static long head(byte[] bytes, int start, int length) {
        return length <= Words.PAIR ? Words.firstOfPair(bytes, start, length) : Words.get(bytes, start);
    }

    private static long tail(byte[] bytes, int start, int length) {
        return length <= Words.PAIR
                ? Words.secondOfPair(bytes, start, length)
                : Words.get(bytes, start + length - Long.BYTES);
    }
}
