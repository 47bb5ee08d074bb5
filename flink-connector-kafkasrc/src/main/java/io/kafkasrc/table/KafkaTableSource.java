package io.kafkasrc.table;

import static java.util.Objects.requireNonNullElse;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.table.rows.LatestRows;
import io.kafkasrc.table.rows.Selection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.FlinkVersion;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A scan with exactly the abilities of Apache's, so that a query gets the same operators with the same ids, and
 * restores the same savepoint. Subclasses add push-down. Fields hold immutable values, so a shallow copy is a copy.
 */
class KafkaTableSource implements ScanTableSource, SupportsReadingMetadata, SupportsWatermarkPushDown, Cloneable {
    /** From 2.3 on, a compiled plan keeps the uid that Apache's connector sets, and only a stream lets us set it too. */
    private static final boolean PLANNER_REPLACES_UID =
            FlinkVersion.byCode("2.3").isEmpty();

    final KafkaTable table;
    private Selection selection;
    private @Nullable WatermarkStrategy<RowData> watermarks;

    KafkaTableSource(KafkaTable table) {
        this.table = table;
        this.selection = table.layout().allColumns();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return table.changelogMode();
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        return table.layout().readableMetadata();
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType producedType) {
        selection = new Selection(selection.columns(), keys);
    }

    @Override
    public boolean supportsMetadataProjection() {
        return this instanceof SupportsProjectionPushDown;
    }

    /** Flink calls this and the next only on a subclass that declares {@link SupportsProjectionPushDown}. */
    public boolean supportsNestedProjection() {
        return false;
    }

    public void applyProjection(int[][] paths, DataType producedType) {
        selection = new Selection(Arrays.stream(paths).map(path -> path[0]).toList(), selection.metadata());
    }

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> strategy) {
        watermarks = strategy;
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        if (table.givesLatestRows()) {
            LatestRows latest = new LatestRows(table.layout(), selection);
            return stream(source(context, latest.input()), WatermarkStrategy.noWatermarks(), latest::of);
        }
        KafkaSource<RowData> source = source(context, selection);
        // Both make the same one operator. Flink takes lineage only from the first, and watermarks only the second.
        return watermarks == null && PLANNER_REPLACES_UID
                ? SourceProvider.of(source, table.parallelism().orElse(null))
                : stream(
                        source,
                        requireNonNullElse(watermarks, WatermarkStrategy.noWatermarks()),
                        UnaryOperator.identity());
    }

    @Override
    public DynamicTableSource copy() {
        try {
            return (KafkaTableSource) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public String asSummaryString() {
        return "kafkasrc";
    }

    /** Lets the read leave out what the query does not need. */
    void narrow(KafkaSourceBuilder<RowData> builder) {}

    private KafkaSource<RowData> source(ScanContext context, Selection fields) {
        KafkaSourceBuilder<RowData> builder = table.newBuilder();
        narrow(builder);
        return builder.setDecoder(table.layout().decoder(context, fields)).build();
    }

    private DataStreamScanProvider stream(
            KafkaSource<RowData> source, WatermarkStrategy<RowData> strategy, UnaryOperator<DataStream<RowData>> rest) {
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(ProviderContext context, StreamExecutionEnvironment env) {
                DataStreamSource<RowData> rows = env.fromSource(
                        source, strategy, table.context().getObjectIdentifier().getObjectName());
                context.generateUid("kafka").ifPresent(rows::uid);
                getParallelism().ifPresent(rows::setParallelism);
                return rest.apply(rows);
            }

            @Override
            public boolean isBounded() {
                return table.isBounded();
            }

            @Override
            public Optional<Integer> getParallelism() {
                return table.parallelism();
            }
        };
    }

    /** Also decodes only the columns that the query uses. */
    static final class Projecting extends KafkaTableSource implements SupportsProjectionPushDown {
        Projecting(KafkaTable table) {
            super(table);
        }
    }
}
