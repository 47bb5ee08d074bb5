package io.kafkasrc.e2e.migration;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.io.OutputFormat;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.OutputFormatProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.types.RowKind;

/** The lines that a job's changes add up to, and the connector of a table with one text column that changes them. */
public final class Results implements DynamicTableSinkFactory {
    static final String CONNECTOR = "migration-results";

    private static final Map<String, Integer> TIMES = new TreeMap<>();

    static synchronized void reset(List<String> lines) {
        TIMES.clear();
        lines.forEach(line -> change(line, 1));
    }

    static synchronized void change(String line, int by) {
        TIMES.merge(line, by, Integer::sum);
    }

    /** A line that was added twice, or taken back without being there, is followed by that number. */
    static synchronized List<String> lines() {
        return TIMES.entrySet().stream()
                .flatMap(line -> switch (line.getValue()) {
                    case 0 -> Stream.<String>empty();
                    case 1 -> Stream.of(line.getKey());
                    default -> Stream.of(line.getKey() + " x" + line.getValue());
                })
                .toList();
    }

    @Override
    public String factoryIdentifier() {
        return CONNECTOR;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Sink();
    }

    private record Sink() implements DynamicTableSink, OutputFormat<RowData> {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return ChangelogMode.all();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return OutputFormatProvider.of(this);
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return CONNECTOR;
        }

        @Override
        public void writeRecord(RowData row) {
            boolean adds = row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER;
            change(row.getString(0).toString(), adds ? 1 : -1);
        }

        @Override
        public void configure(Configuration parameters) {}

        @Override
        public void open(InitializationContext context) {}

        @Override
        public void close() {}
    }
}
