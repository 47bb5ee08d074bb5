package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Cells;

/** Reads a JSON value that is not null into a cell. The scanner stands on the value's first byte. */
@FunctionalInterface
interface ValueReader {

    void read(JsonScanner in, Cells cells, int index);

    /** Reads a value that may be null, after white space. */
    default void readNullable(JsonScanner in, Cells cells, int index) {
        if (in.skipNull()) {
            cells.setNull(index);
        } else {
            read(in, cells, index);
        }
    }
}
