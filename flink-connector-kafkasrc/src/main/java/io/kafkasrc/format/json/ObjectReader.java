package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Step;
import io.kafkasrc.format.binary.Steps;
import io.kafkasrc.format.binary.Unsure;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads the members of a JSON object that have known names into cells, and skips the others.
 *
 * <p>Members that come in the order of the fields are read by straight code. From the first that does not, a loop takes
 * over, which looks each name up.
 */
final class ObjectReader {
    /** After an object that was mostly out of order, this many go straight to the loop. */
    private static final int PAUSE = 15;

    private final Cells cells;
    private final ValueReader[] readers;
    private final Steps<JsonScanner, RuntimeException> inOrder;
    private final Labels labels;
    private final FieldNames names;
    private final boolean needsEveryField;
    private int objectsWithoutSteps;

    /** Field {@code i} goes to cell {@code i} of {@code cells}, which may have more. */
    ObjectReader(List<String> names, List<ValueReader> readers, Cells cells, boolean needsEveryField) {
        this.cells = cells;
        labels = new Labels(names.stream().map(Label::of).toList());
        this.names = new FieldNames(names);
        this.needsEveryField = needsEveryField;
        this.readers = readers.toArray(ValueReader[]::new);
        inOrder = new Steps<>(IntStream.range(0, names.size() <= Steps.MOST_SPECIALIZED ? names.size() : 0)
                .mapToObj(i -> new Member(Label.of(names.get(i)), readers.get(i), i))
                .toList());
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
            if (readRest(in) > readers.length / 2) {
                objectsWithoutSteps = PAUSE;
            }
        }
        in.position++;
        for (int i = 0; needsEveryField && i < readers.length; i++) {
            if (!cells.isSeen(i)) {
                throw new Unsure("a missing field");
            }
        }
        return cells;
    }

    /** Reads up to the closing brace, and returns how many known members came before it. */
    private int readRest(JsonScanner in) {
        int known = 0;
        while (in.bytes[in.position] != '}') {
            int field = labels.skip(in);
            if (field == FieldNames.UNKNOWN) {
                field = names.find(in.readName(), in.workspace);
            }
            if (field == FieldNames.UNKNOWN) {
                in.skipValue(0);
                in.toNextMember();
            } else if (cells.isSeen(field)) {
                throw new Unsure("a repeated name");
            } else {
                readValue(in, field);
                known++;
            }
        }
        return known;
    }

    /** The two commonest readers are called by their class, which spares a call that no processor can predict. */
    private void readValue(JsonScanner in, int field) {
        ValueReader reader = readers[field];
        byte first = in.peek();
        if (first == '"' && reader instanceof ValueReader.Text text) {
            text.read(in, cells, field);
        } else if (first != 'n' && reader instanceof ValueReader.WholeNumber number) {
            number.read(in, cells, field);
        } else {
            reader.readNullable(in, cells, field);
        }
        in.toNextMember();
    }

    /** As a step, it reads its member if that comes next. */
    private record Member(Label label, ValueReader reader, int index) implements Step<JsonScanner, RuntimeException> {
        @Override
        public void run(JsonScanner in, Cells cells, int base) {
            if (label.skip(in)) {
                reader.readNullable(in, cells, index);
                in.toNextMember();
            }
        }
    }
}
