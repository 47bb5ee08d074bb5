package io.kafkasrc.cli.sources;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import io.kafkasrc.cli.storage.ListStates;
import io.kafkasrc.state.Coverage;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads the state of {@code FlinkKafkaConsumer}: for each partition, its {@code KafkaTopicPartition} as Kryo 2 wrote
 * it, and the last offset emitted. Flink 2 has neither that class nor that Kryo, so the fields are read one by one.
 */
final class LegacyState {
    static final String NAME = "topic-partition-offset-states";

    /** What Kryo writes before an object that it has not seen yet. */
    private static final int NEW_OBJECT = 1;

    private static final Map<Long, Offset> SENTINELS = Map.of(
            -915623761776L, Offset.Pending.CONFIGURED,
            -915623761775L, Offset.Pending.EARLIEST,
            -915623761774L, Offset.Pending.LATEST,
            -915623761773L, Offset.Pending.COMMITTED);

    private LegacyState() {}

    static SavedSource read(OperatorState operator) throws IOException {
        // After a restore, that consumer too reads any partition that it has no offset for from the first record.
        EnumeratorState enumerator = new EnumeratorState(Coverage.EVERYTHING, 0, Map.of(), List.of());
        SavedSource source = new SavedSource(operator, StateFormat.LEGACY, Nesting.NONE, enumerator);
        for (int reader : new TreeSet<>(operator.getSubtaskStates().keySet())) {
            ListStates.read(operator.getState(reader), NAME, LegacyState::parse)
                    .forEach(split -> source.hold(reader, split));
        }
        return source;
    }

    static Split parse(byte[] element) throws IOException {
        try (Input in = new Input(element)) {
            // The class's number, which depends on what else the job had registered.
            in.readVarInt(true);
            expect(in.readVarInt(true) == NEW_OBJECT);
            int hash = in.readVarInt(false);
            int partition = in.readVarInt(false);
            expect(in.readVarInt(true) == NEW_OBJECT);
            String topic = in.readString();
            expect(topic != null && hash == 31 * topic.hashCode() + partition);
            expect(element.length - in.position() == Long.BYTES);
            long lastEmitted = ByteBuffer.wrap(element).getLong(in.position());
            Offset next =
                    SENTINELS.containsKey(lastEmitted) ? SENTINELS.get(lastEmitted) : new Offset.At(lastEmitted + 1);
            return new Split(
                    new TopicPartition(topic, partition), null, 0, Position.of(next), null, Split.Origin.RESTORED);
        } catch (KryoException | IllegalArgumentException e) {
            throw new IOException(
                    "It is not laid out as FlinkKafkaConsumer writes it: it is damaged, or the job registered a Kryo"
                            + " serializer of its own for KafkaTopicPartition.",
                    e);
        }
    }

    private static void expect(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException("Unexpected bytes");
        }
    }
}
