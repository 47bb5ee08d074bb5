package io.kafkasrc.state;

import io.kafkasrc.state.apache.ApacheState;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Writes the enumerator's state, and reads it and that of Apache's connector. */
public final class EnumeratorStateSerializer implements SimpleVersionedSerializer<EnumeratorState> {

    /** The state seldom changes between checkpoints, and can list many thousand partitions. */
    private volatile @Nullable Written last;

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never handed out.
    private record Written(EnumeratorState state, byte[] bytes) {}

    @Override
    public int getVersion() {
        return StateBytes.FIRST_VERSION;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public byte[] serialize(EnumeratorState state) throws IOException {
        Written written = last;
        if (written == null || written.state() != state) {
            written = new Written(state, StateBytes.write(out -> write(out, state)));
            last = written;
        }
        return written.bytes().clone();
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) throws IOException {
        return version < StateBytes.FIRST_VERSION
                ? ApacheState.readEnumerator(version, bytes)
                : StateBytes.read("state of the Kafka enumerator", version, bytes, EnumeratorStateSerializer::read);
    }

    private static void write(DataOutput out, EnumeratorState state) throws IOException {
        writeCoverage(out, state.coverage());
        out.writeInt(state.generation());
        out.writeInt(state.topics().size());
        for (Map.Entry<String, TopicState> topic : state.topics().entrySet()) {
            out.writeUTF(topic.getKey());
            writeTopic(out, topic.getValue());
        }
        out.writeInt(state.unassigned().size());
        for (Split split : state.unassigned()) {
            SplitSerializer.write(out, split);
        }
    }

    private static EnumeratorState read(DataInputStream in) throws IOException {
        Coverage coverage = readCoverage(in);
        int generation = in.readInt();
        Map<String, TopicState> topics = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            topics.put(in.readUTF(), readTopic(in));
        }
        List<Split> unassigned = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            unassigned.add(SplitSerializer.read(in));
        }
        return new EnumeratorState(coverage, generation, topics, unassigned);
    }

    private static void writeTopic(DataOutput out, TopicState topic) throws IOException {
        StateBytes.writeTopicId(out, topic.id());
        out.writeBoolean(topic.dormant());
        out.writeInt(topic.generations().size());
        for (Map.Entry<Integer, Integer> partition : topic.generations().entrySet()) {
            out.writeInt(partition.getKey());
            out.writeInt(partition.getValue());
        }
    }

    private static TopicState readTopic(DataInputStream in) throws IOException {
        UUID id = StateBytes.readTopicId(in);
        boolean dormant = in.readBoolean();
        Map<Integer, Integer> generations = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            generations.put(in.readInt(), in.readInt());
        }
        return new TopicState(id, dormant, generations);
    }

    private static void writeCoverage(DataOutput out, Coverage coverage) throws IOException {
        out.writeInt(coverage.topics().size());
        for (String topic : coverage.topics()) {
            out.writeUTF(topic);
        }
        out.writeInt(coverage.partitions().size());
        for (TopicPartition partition : coverage.partitions()) {
            StateBytes.writePartition(out, partition);
        }
        out.writeBoolean(coverage.pattern() != null);
        if (coverage.pattern() != null) {
            // A generated pattern can be longer than writeUTF allows.
            byte[] pattern = coverage.pattern().getBytes(StandardCharsets.UTF_8);
            out.writeInt(pattern.length);
            out.write(pattern);
        }
        out.writeInt(coverage.patternFlags());
        out.writeBoolean(coverage.closed());
    }

    private static Coverage readCoverage(DataInputStream in) throws IOException {
        Set<String> topics = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            topics.add(in.readUTF());
        }
        Set<TopicPartition> partitions = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            partitions.add(StateBytes.readPartition(in));
        }
        String pattern = in.readBoolean() ? new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8) : null;
        return new Coverage(topics, partitions, pattern, in.readInt(), in.readBoolean());
    }
}
