package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the members of a JSON object that have known names into cells, and skips the others. */
final class ObjectReader {
    private final Cells cells;
    private final int fieldCount;
    private final boolean needsEveryField;
    /** Open addressing, at most a quarter full. */
    private final @Nullable Field[] byName;
    /** Stands before the first member. */
    private final Field opening = new Field("\"", -1, (in, to, index) -> {});

    /** Field {@code i} goes to cell {@code i} of {@code cells}, which may have more. */
    ObjectReader(List<String> names, List<ValueReader> readers, Cells cells, boolean needsEveryField) {
        this.cells = cells;
        this.needsEveryField = needsEveryField;
        fieldCount = names.size();
        byName = new Field[8 * Integer.highestOneBit(fieldCount + 1)];
        for (int i = 0; i < fieldCount; i++) {
            Field field = new Field(names.get(i), i, readers.get(i));
            int slot = firstSlot(field.nameHead, field.nameTail);
            while (byName[slot] != null) {
                slot = nextSlot(slot);
            }
            byName[slot] = field;
        }
    }

    /** Reads an object, and returns the cells. Those of missing members are null. */
    Cells read(JsonScanner in) {
        cells.clear();
        int found = 0;
        Field previous = opening;
        for (boolean more = in.enter('{', '}'); more; more = in.hasNext('}')) {
            // Producers keep to one order, so the field that came next last time is tried first.
            Field field = previous.successor;
            if (!field.skipLabel(in)) {
                field = find(in.readName(), in.workspace);
                if (field == null) {
                    in.skipValue(0);
                    continue;
                }
                previous.successor = field;
            }
            if (cells.isSeen(field.index)) {
                throw new Unsure("a repeated name");
            }
            cells.setNull(field.index);
            if (!in.skipNull()) {
                field.reader.read(in, cells, field.index);
            }
            previous = field;
            found++;
        }
        if (needsEveryField && found < fieldCount) {
            throw new Unsure("a missing field");
        }
        return cells;
    }

    private @Nullable Field find(long name, Workspace workspace) {
        int length = Workspace.length(name);
        long head = Words.get(workspace.bytes(), Workspace.start(name), length);
        long tail = tail(workspace.bytes(), Workspace.start(name), length);
        for (int slot = firstSlot(head, tail); ; slot = nextSlot(slot)) {
            Field field = byName[slot];
            if (field == null
                    || (field.nameHead == head
                            && field.nameTail == tail
                            && field.name.length == length
                            && (length <= 2 * Long.BYTES || workspace.holds(name, field.name)))) {
                return field;
            }
        }
    }

    private int firstSlot(long head, long tail) {
        long mixed = (head ^ Long.rotateLeft(tail, 29)) * 0x9E3779B97F4A7C15L;
        return (int) (mixed >>> Long.numberOfLeadingZeros(byName.length - 1L));
    }

    private int nextSlot(int slot) {
        return (slot + 1) & (byName.length - 1);
    }

    /** The last word of a name that is longer than one. */
    private static long tail(byte[] bytes, int start, int length) {
        return length > Long.BYTES ? Words.get(bytes, start + length - Long.BYTES) : 0;
    }

    private static final class Field {
        final int index;
        final ValueReader reader;
        final byte[] name;
        final long nameHead;
        final long nameTail;
        Field successor = this;

        /** The name in quotes and the colon, as most producers write them. */
        private final byte[] label;

        private final long firstWord;
        private final long firstMask;
        private final long secondWord;
        private final long secondMask;

        Field(String name, int index, ValueReader reader) {
            this.index = index;
            this.reader = reader;
            this.name = name.getBytes(UTF_8);
            byte[] paddedName = Arrays.copyOf(this.name, this.name.length + Long.BYTES);
            nameHead = Words.get(paddedName, 0);
            nameTail = tail(paddedName, 0, this.name.length);

            label = ('"' + name + "\":").getBytes(UTF_8);
            byte[] paddedLabel = Arrays.copyOf(label, label.length + 2 * Long.BYTES);
            // A name that has to be escaped gets a word that nothing matches, and is always looked up.
            boolean plain = name.chars().noneMatch(c -> c == '"' || c == '\\' || c == 0);
            firstWord = plain ? Words.get(paddedLabel, 0) : 1;
            firstMask = plain ? Words.mask(label.length) : 0;
            secondWord = Words.get(paddedLabel, Long.BYTES);
            secondMask = Words.mask(Math.max(label.length - Long.BYTES, 0));
        }

        /** Skips this field's label if it comes next. */
        boolean skipLabel(JsonScanner in) {
            in.peek();
            byte[] bytes = in.bytes;
            int start = in.position;
            int end = start + label.length;
            long difference = ((Words.get(bytes, start) & firstMask) ^ firstWord)
                    | ((Words.get(bytes, start + Long.BYTES) & secondMask) ^ secondWord);
            if (difference != 0 || (label.length > 2 * Long.BYTES && !matchesWhole(bytes, start, end))) {
                return false;
            }
            in.position = end;
            return true;
        }

        private boolean matchesWhole(byte[] bytes, int start, int end) {
            return end <= bytes.length && Arrays.equals(bytes, start, end, label, 0, label.length);
        }
    }
}
