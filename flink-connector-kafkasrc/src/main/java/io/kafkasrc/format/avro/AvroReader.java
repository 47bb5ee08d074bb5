package io.kafkasrc.format.avro;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.format.binary.Cells;
import java.util.Arrays;
import java.util.List;

/** Reads one Avro value into a cell. A reader of a value that is not needed leaves the cell alone. */
@FunctionalInterface
interface AvroReader {

    void read(AvroInput in, Cells cells, int index) throws BadRecordException;

    /** Reads the branch that the record chooses. */
    final class Union implements AvroReader {
        private final AvroReader[] branches;

        Union(List<AvroReader> branches) {
            this.branches = branches.toArray(AvroReader[]::new);
        }

        @Override
        public void read(AvroInput in, Cells cells, int index) throws BadRecordException {
            choose(in).read(in, cells, index);
        }

        AvroReader choose(AvroInput in) throws BadRecordException {
            return branches[in.readChoice(branches.length)];
        }
    }

    /** Reads the fields of a record, in the writer's order, each into the cell of the reader's field. */
    final class Fields {
        private AvroReader[] readers = new AvroReader[0];
        private int[] targets = new int[0];

        void add(AvroReader reader, int target) {
            int count = readers.length;
            readers = Arrays.copyOf(readers, count + 1);
            targets = Arrays.copyOf(targets, count + 1);
            readers[count] = reader;
            targets[count] = target;
        }

        void read(AvroInput in, Cells cells) throws BadRecordException {
            in.enterRecord();
            for (int i = 0; i < readers.length; i++) {
                // Nearly every field is a union with null. Choosing here saves a virtual call.
                AvroReader reader = readers[i] instanceof Union union ? union.choose(in) : readers[i];
                reader.read(in, cells, targets[i]);
            }
            in.leaveRecord();
        }
    }
}
