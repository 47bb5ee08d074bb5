package io.kafkasrc.format.binary;

import java.io.IOException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Stands in for a stock format on the records that it is sure about. One thread uses it. */
public interface FastDecoder {

    /**
     * Gives the rows that the stock format would give for a range of {@code bytes}, which is null for a tombstone.
     *
     * @throws Unsure before any row is collected, if the stock format has to decide
     */
    void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) throws IOException;
}
