package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Cells;

/** Reads a JSON value that is not null into a cell. The scanner stands on the value's first byte. */
@FunctionalInterface
interface ValueReader {

    void read(JsonScanner in, Cells cells, int index);

    /** Reads a value that may be null, after white space. The cell counts as seen even if the reader only skips. */
    default void readNullable(JsonScanner in, Cells cells, int index) {
        cells.setNull(index);
        if (!in.skipNull()) {
            read(in, cells, index);
        }
    }

    /** The reader of a STRING, which leaves values that are no strings to {@code other}. */
    record Text(ValueReader other) implements ValueReader {
        @Override
        public void read(JsonScanner in, Cells cells, int index) {
            if (in.bytes[in.position] == '"') {
                cells.set(index, in.readString());
            } else {
                other.read(in, cells, index);
            }
        }
    }

    /** The reader of an INT or a BIGINT. */
    record WholeNumber(long max) implements ValueReader {
        @Override
        public void read(JsonScanner in, Cells cells, int index) {
            cells.set(
                    index,
                    in.bytes[in.position] == '"'
                            ? in.readNumberOrQuoted().toLong(max)
                            : in.readNumber().truncate(max));
        }
    }
}
