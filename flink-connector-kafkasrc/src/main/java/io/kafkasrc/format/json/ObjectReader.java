package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Step;
import io.kafkasrc.format.binary.Steps;
import io.kafkasrc.format.binary.Unsure;
import java.util.Arrays;
import java.util.List;

/**
 * Reads the members of a JSON object that have known names into cells, and skips the others.
 *
 * <p>Members that come in the order of the fields are read by straight code. From the first that does not, a loop takes
 * over. Producers keep to one order, so it tries the field that came next last time before it looks a name up.
 */
final class ObjectReader {
    /** After an object that was mostly out of order, this many go straight to the loop. */
    private static final int PAUSE = 15;

    private final Cells cells;
    private final Member[] members;
    private final Steps<JsonScanner, RuntimeException> inOrder;
    private final FieldNames names;
    private final boolean needsEveryField;
    /** For each field, and last for the start of the loop, the field that came next. */
    private final int[] successors;

    private int objectsWithoutSteps;

    /** Field {@code i} goes to cell {@code i} of {@code cells}, which may have more. */
    ObjectReader(List<String> names, List<ValueReader> readers, Cells cells, boolean needsEveryField) {
        this.cells = cells;
        this.names = new FieldNames(names);
        this.needsEveryField = needsEveryField;
        members = new Member[names.size()];
        Arrays.setAll(members, i -> new Member(Label.of(names.get(i)), readers.get(i), i));
        inOrder = new Steps<>(members.length <= Steps.MOST_SPECIALIZED ? List.of(members) : List.of());
        successors = new int[members.length + 1];
    }

    /** Reads an object, and returns the cells. Those of missing members are null. */
    Cells read(JsonScanner in) {
        cells.clear();
        in.expect('{');
        in.peek();
        if (objectsWithoutSteps > 0) {
            objectsWithoutSteps--;
            readRest(in);
        } else {
            inOrder.run(in, cells, 0);
            if (readRest(in) > members.length / 2) {
                objectsWithoutSteps = PAUSE;
            }
        }
        in.position++;
        for (int i = 0; needsEveryField && i < members.length; i++) {
            if (!cells.isSeen(i)) {
                throw new Unsure("a missing field");
            }
        }
        return cells;
    }

    /** Reads up to the closing brace, and returns how many known members came before it. */
    private int readRest(JsonScanner in) {
        int known = 0;
        int previous = members.length;
        while (in.bytes[in.position] != '}') {
            int field = successors[previous];
            if (members.length == 0 || !members[field].label.skip(in)) {
                field = names.find(in.readName(), in.workspace);
            }
            if (field == FieldNames.UNKNOWN) {
                in.skipValue(0);
                in.toNextMember();
            } else if (cells.isSeen(field)) {
                throw new Unsure("a repeated name");
            } else {
                members[field].readValue(in, cells);
                successors[previous] = field;
                previous = field;
                known++;
            }
        }
        return known;
    }

    /** As a step, it reads its member if that comes next. */
    private record Member(Label label, ValueReader reader, int index) implements Step<JsonScanner, RuntimeException> {
        @Override
        public void run(JsonScanner in, Cells cells, int base) {
            if (label.skip(in)) {
                readValue(in, cells);
            }
        }

        void readValue(JsonScanner in, Cells cells) {
            // Marks the cell as seen even if the reader only skips.
            cells.setNull(index);
            if (!in.skipNull()) {
                reader.read(in, cells, index);
            }
            in.toNextMember();
        }
    }
}
