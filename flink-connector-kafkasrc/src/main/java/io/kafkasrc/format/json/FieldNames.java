package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a field by the bytes of its name, without making a string. */
final class FieldNames {
    static final int UNKNOWN = -1;

    /** Open addressing, at most a quarter full. */
    private final @Nullable Entry[] table;

    /** A name, with its first word and, if it has more than one, its last. Most names have no other bytes. */
    private static final class Entry {
        final int field;
        final byte[] name;
        final long head;
        final long tail;

        Entry(int field, byte[] name) {
            this.field = field;
            this.name = name;
            head = Words.get(Arrays.copyOf(name, Long.BYTES), 0);
            tail = tail(name, 0, name.length);
        }
    }

    FieldNames(List<String> names) {
        table = new Entry[8 * Integer.highestOneBit(names.size() + 1)];
        for (int i = 0; i < names.size(); i++) {
            Entry entry = new Entry(i, names.get(i).getBytes(UTF_8));
            int slot = firstSlot(entry.head, entry.tail);
            while (table[slot] != null) {
                slot = nextSlot(slot);
            }
            table[slot] = entry;
        }
    }

    /** The index of the field whose name is in a range of the workspace, or {@link #UNKNOWN}. */
    int find(long name, Workspace workspace) {
        int length = Workspace.length(name);
        long head = Words.get(workspace.bytes(), Workspace.start(name), length);
        long tail = tail(workspace.bytes(), Workspace.start(name), length);
        for (int slot = firstSlot(head, tail); ; slot = nextSlot(slot)) {
            Entry entry = table[slot];
            if (entry == null) {
                return UNKNOWN;
            }
            if (entry.head == head
                    && entry.tail == tail
                    && entry.name.length == length
                    && (length <= 2 * Long.BYTES || workspace.holds(name, entry.name))) {
                return entry.field;
            }
        }
    }

    private int firstSlot(long head, long tail) {
        long mixed = (head ^ Long.rotateLeft(tail, 29)) * 0x9E3779B97F4A7C15L;
        return (int) (mixed >>> Long.numberOfLeadingZeros(table.length - 1L));
    }

    private int nextSlot(int slot) {
        return (slot + 1) & (table.length - 1);
    }

    private static long tail(byte[] bytes, int start, int length) {
        return length > Long.BYTES ? Words.get(bytes, start + length - Long.BYTES) : 0;
    }
}
