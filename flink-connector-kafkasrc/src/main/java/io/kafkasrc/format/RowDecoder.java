package io.kafkasrc.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Decodes a key or a value into rows that hold the projected physical fields, then the format's metadata. */
public final class RowDecoder implements Serializable {
    private static final long serialVersionUID = 1L;

    private final StockFormat format;
    private final int[] projection;
    private transient @Nullable StockDecoder stock;

    private RowDecoder(StockFormat format, int[] projection) {
        this.format = format;
        this.projection = projection.clone();
    }

    /**
     * Creates a decoder.
     *
     * @param projection the indexes of the physical fields to keep, in the order wanted
     * @param fast whether a fast decoder may stand in for the stock format
     */
    public static RowDecoder of(StockFormat format, int[] projection, boolean fast) {
        return new RowDecoder(format, projection);
    }

    /** Called once, on the TaskManager, before the first record. */
    public void open(InitializationContext context) throws Exception {
        format.schema().open(context);
        stock = new StockDecoder(format, projection);
    }

    /**
     * Decodes a range of {@code bytes}, which is null for a tombstone or a missing key. No row is null, and none refers
     * to {@code bytes}.
     */
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) throws IOException {
        requireNonNull(stock, "not open").decode(bytes, offset, length, out);
    }
}
