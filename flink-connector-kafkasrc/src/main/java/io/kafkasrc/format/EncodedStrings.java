package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * Gives the strings of a stock format's row their bytes. Flink needs those to copy, compare or send a string, and its own
 * encoder takes an eighth of the {@code stock-format} workload, several times as long as the JDK's.
 */
final class EncodedStrings {
    private EncodedStrings() {}

    /** Returns {@code row}, with the same values. */
    static RowData in(RowData row) {
        if (row instanceof GenericRowData generic) {
            for (int i = 0; i < generic.getArity(); i++) {
                if (generic.getField(i) instanceof BinaryStringData text
                        && text.getBinarySection() == null
                        && text.getJavaObject() != null) {
                    generic.setField(i, encoded(text.getJavaObject()));
                }
            }
        }
        return row;
    }

    private static BinaryStringData encoded(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new BinaryStringData(new MemorySegment[] {MemorySegmentFactory.wrap(bytes)}, 0, bytes.length, text);
    }
}
