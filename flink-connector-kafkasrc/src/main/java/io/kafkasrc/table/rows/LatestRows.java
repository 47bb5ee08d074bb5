package io.kafkasrc.table.rows;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Reduces the changes of an upsert table to the latest row of each key, since batch mode takes only inserts. Within a
 * partition the later change wins. For a key that is in several partitions, the Kafka timestamp decides between them.
 */
public final class LatestRows {
    private final Selection input;
    private final RowType inputType;
    private final Fields key;
    private final Fields output;

    /** Prepares to give rows that hold {@code selection}. */
    public LatestRows(Layout layout, Selection selection) {
        input = selection.including(layout.keyColumns(), Metadata.TOPIC, Metadata.PARTITION, Metadata.TIMESTAMP);
        inputType = layout.rowType(input);
        key = new Fields(inputType, input.positionsOf(new Selection(layout.keyColumns(), List.of())));
        output = new Fields(inputType, input.positionsOf(selection));
    }

    /** What the changes must hold. */
    public Selection input() {
        return input;
    }

    /** Appends the operators that reduce {@code changes}, which come straight from the source. */
    public DataStream<RowData> of(DataStream<RowData> changes) {
        TypeInformation<Tuple2<Long, RowData>> numberedType = Types.TUPLE(Types.LONG, InternalTypeInfo.of(inputType));
        SingleOutputStreamOperator<Tuple2<Long, RowData>> numbered =
                changes.map(new Numbering(), numberedType).name("NumberChanges");
        // With another parallelism the changes would be dealt out, and lose their order, before they are numbered.
        numbered.getTransformation()
                .setParallelism(
                        changes.getParallelism(), changes.getTransformation().isParallelismConfigured());
        return numbered.keyBy(new KeyOf(key), InternalTypeInfo.of(key.type))
                .process(new KeepLatest(input, numberedType, output), InternalTypeInfo.of(output.type));
    }

    /** Some fields of a row, as a new row of kind INSERT. */
    private static final class Fields implements Serializable {
        private static final long serialVersionUID = 1L;

        final RowType type;
        private final RowData.FieldGetter[] getters;

        Fields(RowType whole, int[] positions) {
            type = RowType.of(
                    Arrays.stream(positions).mapToObj(whole::getTypeAt).toArray(LogicalType[]::new));
            getters = Arrays.stream(positions)
                    .mapToObj(position -> RowData.createFieldGetter(whole.getTypeAt(position), position))
                    .toArray(RowData.FieldGetter[]::new);
        }

        RowData of(RowData row) {
            GenericRowData fields = new GenericRowData(getters.length);
            for (int i = 0; i < getters.length; i++) {
                fields.setField(i, getters[i].getFieldOrNull(row));
            }
            return fields;
        }
    }

    /** Batch mode sorts by key and forgets the order. Offsets would not do, as a record can give several rows. */
    private static final class Numbering implements MapFunction<RowData, Tuple2<Long, RowData>> {
        private static final long serialVersionUID = 1L;

        private long next;

        @Override
        public Tuple2<Long, RowData> map(RowData change) {
            return Tuple2.of(next++, change);
        }
    }

    /** Keys are binary rows, whose hash is the same in every JVM. */
    private static final class KeyOf implements KeySelector<Tuple2<Long, RowData>, RowData> {
        private static final long serialVersionUID = 1L;

        private final Fields key;
        private final RowDataSerializer serializer;

        KeyOf(Fields key) {
            this.key = key;
            this.serializer = new RowDataSerializer(key.type);
        }

        @Override
        public RowData getKey(Tuple2<Long, RowData> change) {
            return serializer.toBinaryRow(key.of(change.f1)).copy();
        }
    }

    private static final class KeepLatest extends KeyedProcessFunction<RowData, Tuple2<Long, RowData>, RowData> {
        private static final long serialVersionUID = 1L;

        private final int topicAt;
        private final int partitionAt;
        private final int timestampAt;
        private final Fields output;
        private final MapStateDescriptor<String, Tuple2<Long, RowData>> descriptor;
        private transient @Nullable MapState<String, Tuple2<Long, RowData>> state;

        KeepLatest(Selection input, TypeInformation<Tuple2<Long, RowData>> changeType, Fields output) {
            this.topicAt = input.positionOfMetadata(Metadata.TOPIC.key());
            this.partitionAt = input.positionOfMetadata(Metadata.PARTITION.key());
            this.timestampAt = input.positionOfMetadata(Metadata.TIMESTAMP.key());
            this.output = output;
            this.descriptor = new MapStateDescriptor<>("latest-by-partition", Types.STRING, changeType);
        }

        @Override
        public void processElement(Tuple2<Long, RowData> change, Context context, Collector<RowData> out)
                throws Exception {
            String partition = change.f1.getString(topicAt) + "-" + change.f1.getInt(partitionAt);
            Tuple2<Long, RowData> latest = latestByPartition().get(partition);
            if (latest == null) {
                // Fires once the key has no more input.
                context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
            }
            if (latest == null || latest.f0 < change.f0) {
                latestByPartition().put(partition, change);
            }
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<RowData> out) throws Exception {
            List<Map.Entry<String, Tuple2<Long, RowData>>> candidates = new ArrayList<>();
            latestByPartition().entries().forEach(candidates::add);
            Comparator<Map.Entry<String, Tuple2<Long, RowData>>> byTime =
                    Comparator.comparing(candidate -> candidate.getValue().f1.getTimestamp(timestampAt, 3));
            RowData latest = Collections.max(candidates, byTime.thenComparing(Map.Entry::getKey))
                    .getValue()
                    .f1;
            if (latest.getRowKind() != RowKind.DELETE) {
                out.collect(output.of(latest));
            }
            latestByPartition().clear();
        }

        private MapState<String, Tuple2<Long, RowData>> latestByPartition() {
            if (state == null) {
                state = getRuntimeContext().getMapState(descriptor);
            }
            return state;
        }
    }
}
