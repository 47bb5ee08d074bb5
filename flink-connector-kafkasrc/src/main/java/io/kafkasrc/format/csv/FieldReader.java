package io.kafkasrc.format.csv;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Workspace;

/** Turns the text of a field, a range of the workspace, into a cell. */
@FunctionalInterface
interface FieldReader {
    void read(long text, Workspace workspace, Cells cells, int index);
}
