package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;

/**
 * An open {@link RowDecoder}, used as the reader uses it: each record is a range of a shared buffer, which is poisoned
 * as soon as the call returns and before anyone looks at the rows.
 */
final class Decoding extends UnregisteredMetricsGroup implements InitializationContext {
    private static final byte POISON = '7';

    private final Map<String, Counter> counters = new HashMap<>();
    private final RowDecoder decoder;
    private final List<LogicalType> types = new ArrayList<>();

    /** The rows that a record gave, and the failure that followed them, if any. */
    record Outcome(List<RowData> rows, Exception failure) {
        boolean failed() {
            return failure != null;
        }
    }

    Decoding(StockFormat format, int[] projection, boolean fast) {
        Arrays.stream(projection).mapToObj(format.physicalType()::getTypeAt).forEach(types::add);
        format.metadata().forEach(column -> types.add(column.getType()));
        decoder = RowDecoder.of(format, projection, fast);
        try {
            decoder.open(this);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static Decoding fast(Table table) {
        return new Decoding(table.newStockFormat(), table.allColumns(), true);
    }

    static Decoding stock(Table table) {
        return new Decoding(table.newStockFormat(), table.allColumns(), false);
    }

    Outcome decode(byte[] message) {
        List<RowData> rows = new ArrayList<>();
        int length = message == null ? 0 : message.length;
        // The record starts inside the buffer and, by turns, ends with it or before it.
        byte[] buffer = new byte[3 + length + length % 2 * 9];
        Arrays.fill(buffer, POISON);
        try {
            if (message != null) {
                System.arraycopy(message, 0, buffer, 3, length);
            }
            decoder.decode(message == null ? null : buffer, 3, length, new ListCollector<>(rows));
            return new Outcome(rows, null);
        } catch (IOException | RuntimeException e) {
            return new Outcome(rows, e);
        } finally {
            Arrays.fill(buffer, POISON);
        }
    }

    Outcome decode(String message) {
        return decode(message.getBytes(UTF_8));
    }

    /** The rows of a record that has to be good, as text. */
    List<String> rows(byte[] message) {
        Outcome outcome = decode(message);
        assertThat(outcome.failure()).isNull();
        return describe(outcome);
    }

    List<String> rows(String message) {
        return rows(message.getBytes(UTF_8));
    }

    List<String> describe(Outcome outcome) {
        return outcome.rows().stream().map(row -> Rows.describe(row, types)).toList();
    }

    List<LogicalType> types() {
        return types;
    }

    Map<String, Counter> counters() {
        return counters;
    }

    long handedOver() {
        return counters.get("numValuesHandedToStockFormat").getCount();
    }

    @Override
    public Counter counter(String name) {
        return counters.computeIfAbsent(name, super::counter);
    }

    @Override
    public MetricGroup getMetricGroup() {
        return this;
    }

    @Override
    public UserCodeClassLoader getUserCodeClassLoader() {
        return SimpleUserCodeClassLoader.create(Decoding.class.getClassLoader());
    }
}
