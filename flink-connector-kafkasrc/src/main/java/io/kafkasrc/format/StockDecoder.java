package io.kafkasrc.format;

import io.kafkasrc.api.BadRecordException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Runs the installed format on the full schema, then projects. Drops its null rows and stops its endless output. */
final class StockDecoder {
    /** No format makes this many rows per byte of input, on top of {@link #SPARE_ROWS}, and then stops. */
    private static final long ROWS_PER_BYTE = 16;

    private static final long SPARE_ROWS = 100_000;

    private final StockFormat format;
    private final StockGuard guard;
    /** Null if the stock rows need no projection. */
    private final RowData.FieldGetter @Nullable [] getters;

    StockDecoder(StockFormat format, int[] projection) {
        this.format = format;
        guard = StockGuard.of(format);
        int physicalCount = format.physicalType().getFieldCount();
        List<LogicalType> types = new ArrayList<>(format.physicalType().getChildren());
        format.metadata().stream().map(RowType.RowField::getType).forEach(types::add);
        boolean whole =
                Arrays.equals(projection, IntStream.range(0, physicalCount).toArray());
        // Formats give nulls for NOT NULL columns too, so every getter has to look.
        getters = whole
                ? null
                : IntStream.concat(Arrays.stream(projection), IntStream.range(physicalCount, types.size()))
                        .mapToObj(i -> RowData.createFieldGetter(types.get(i).copy(true), i))
                        .toArray(RowData.FieldGetter[]::new);
    }

    void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) throws IOException {
        byte[] message = bytes == null ? null : Arrays.copyOfRange(bytes, offset, offset + length);
        Output output = new Output(out, SPARE_ROWS + ROWS_PER_BYTE * Math.max(length, 0));
        try {
            format.schema().deserialize(message == null ? null : guard.prepare(message), output);
        } catch (IOException | RuntimeException e) {
            output.failIfEndless();
            if (message != null) {
                guard.explain(message, e);
            }
            throw e;
        }
        output.failIfEndless();
    }

    private RowData project(RowData row) {
        if (getters == null) {
            return row;
        }
        GenericRowData projected = new GenericRowData(row.getRowKind(), getters.length);
        for (int i = 0; i < getters.length; i++) {
            projected.setField(i, getters[i].getFieldOrNull(row));
        }
        return projected;
    }

    /** What the stock format collects into, for one record. */
    private final class Output implements Collector<RowData> {
        private final Collector<RowData> out;
        private long rowsLeft;

        Output(Collector<RowData> out, long limit) {
            this.out = out;
            this.rowsLeft = limit;
        }

        @Override
        public void collect(@Nullable RowData row) {
            if (--rowsLeft < 0) {
                // Only breaks the format's loop. The format may swallow it, so the verdict is failIfEndless's.
                throw new IllegalStateException("Endless output");
            }
            if (row != null) {
                out.collect(EncodedStrings.in(project(row)));
            }
        }

        void failIfEndless() throws BadRecordException {
            if (rowsLeft < 0) {
                throw new BadRecordException(
                        "The '" + format.identifier() + "' format gives rows without end for this record.", null);
            }
        }

        @Override
        public void close() {}
    }
}
