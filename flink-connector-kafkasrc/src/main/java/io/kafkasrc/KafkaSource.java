package io.kafkasrc;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.config.DeferredOffsets;
import io.kafkasrc.config.SettingsDraft;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.enumerator.KafkaEnumerator;
import io.kafkasrc.lineage.SourceLineage;
import io.kafkasrc.offsets.StandardOffsets;
import io.kafkasrc.reader.KafkaReader;
import io.kafkasrc.reader.ReaderServices;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.EnumeratorStateSerializer;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.SplitSerializer;
import io.kafkasrc.wire.Protocol;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;

/**
 * A Flink source that reads Kafka.
 *
 * <pre>{@code
 * KafkaSource<String> source = KafkaSource.<String>builder()
 *     .setBootstrapServers("localhost:9092")
 *     .setTopics("clicks")
 *     .setValueOnlyDeserializer(new SimpleStringSchema())
 *     .build();
 * env.fromSource(source, WatermarkStrategy.noWatermarks(), "clicks");
 * }</pre>
 *
 * <p>Positions live in checkpoints. On restore, and whenever the cluster changes:
 *
 * <ul>
 *   <li>a new partition, or a new topic that matches the pattern, is read from its first record;
 *   <li>a topic that was added to the subscription starts at the configured position;
 *   <li>a topic that was removed from it is no longer read;
 *   <li>a partition that brokers are silent about keeps its position;
 *   <li>records that were deleted or truncated before they were read fail the job, see {@link OnDataLoss};
 *   <li>a topic that was re-created fails the job unless it has the same records, see {@link OnTopicReplaced}.
 * </ul>
 *
 * @param <T> the type of the values that it emits
 */
public final class KafkaSource<T>
        implements Source<T, Split, EnumeratorState>, ResultTypeQueryable<T>, LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private final SettingsDraft draft;
    private final RecordDecoder<T> decoder;

    KafkaSource(SettingsDraft draft, RecordDecoder<T> decoder) {
        this.draft = draft;
        this.decoder = decoder;
    }

    /** A builder with every default in place. */
    public static <T> KafkaSourceBuilder<T> builder() {
        return new KafkaSourceBuilder<>();
    }

    @Override
    public Boundedness getBoundedness() {
        return draft.settings().scan().boundedness();
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return decoder.getProducedType();
    }

    @Override
    public SourceReader<T, Split> createReader(SourceReaderContext context) throws Exception {
        Protocol.loadInBackground();
        SourceSettings settings = draft.complete();
        return new KafkaReader<>(
                context, settings, decoder, ReaderServices.create(settings, context.getIndexOfSubtask()));
    }

    @Override
    public SplitEnumerator<Split, EnumeratorState> createEnumerator(SplitEnumeratorContext<Split> context) {
        Protocol.loadInBackground();
        return KafkaEnumerator.fresh(context, draft.complete());
    }

    @Override
    public SplitEnumerator<Split, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<Split> context, EnumeratorState state) {
        Protocol.loadInBackground();
        return KafkaEnumerator.restored(context, draft.complete(), state);
    }

    @Override
    public SimpleVersionedSerializer<Split> getSplitSerializer() {
        return new SplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return new EnumeratorStateSerializer();
    }

    @Override
    public LineageVertex getLineageVertex() {
        return SourceLineage.of(draft.settings());
    }

    /** Says what is read from where, without secrets. */
    @Override
    public String toString() {
        SourceSettings settings = draft.settings();
        SourceSettings.Scan scan = settings.scan();
        return "KafkaSource(" + scan.subscription() + " on " + settings.client() + ", from " + describe(scan.start())
                + (scan.stop() == null ? "" : " to " + describe(scan.stop())) + ")";
    }

    /** A user's own initializer could print anything. */
    private static String describe(OffsetsInitializer offsets) {
        return offsets instanceof StandardOffsets || offsets instanceof DeferredOffsets
                ? offsets.toString()
                : offsets.getClass().getName();
    }
}
