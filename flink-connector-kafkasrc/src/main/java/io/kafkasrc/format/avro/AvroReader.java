package io.kafkasrc.format.avro;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Step;
import java.util.List;

/** Reads one Avro value into a cell. A reader of a value that is not needed leaves the cell alone. */
@FunctionalInterface
interface AvroReader {

    void read(AvroInput in, Cells cells, int index) throws BadRecordException;

    /** Reads with the one of {@code choices} that the record picks: a union's branch, or an enum's symbol. */
    static AvroReader oneOf(List<AvroReader> choices) {
        if (choices.size() != 2) {
            AvroReader[] readers = choices.toArray(AvroReader[]::new);
            return (in, cells, i) -> readers[in.readChoice(readers.length)].read(in, cells, i);
        }
        // Nearly every field is a union with null. Unlike an array's elements, these two are constants to the compiler.
        AvroReader first = choices.get(0);
        AvroReader second = choices.get(1);
        return (in, cells, i) -> {
            if (in.readChoice(2) == 0) {
                first.read(in, cells, i);
            } else {
                second.read(in, cells, i);
            }
        };
    }

    /** This reader as the step for a field of a record. */
    default Step<AvroInput, BadRecordException> into(int index) {
        return (in, cells, base) -> read(in, cells, index);
    }
}
