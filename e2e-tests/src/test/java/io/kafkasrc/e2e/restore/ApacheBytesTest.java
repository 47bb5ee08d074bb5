package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.kafkasrc.state.Coverage;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.EnumeratorStateSerializer;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.SplitSerializer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.connector.kafka.dynamic.metadata.ClusterMetadata;
import org.apache.flink.connector.kafka.dynamic.metadata.KafkaStream;
import org.apache.flink.connector.kafka.dynamic.source.enumerator.DynamicKafkaSourceEnumState;
import org.apache.flink.connector.kafka.dynamic.source.enumerator.DynamicKafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.dynamic.source.split.DynamicKafkaSourceSplit;
import org.apache.flink.connector.kafka.dynamic.source.split.DynamicKafkaSourceSplitSerializer;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Reads what the serializers of Apache's connector write. */
class ApacheBytesTest {
    private static final KafkaPartitionSplit ASSIGNED = new KafkaPartitionSplit(new TopicPartition("t", 0), 5);
    private static final KafkaPartitionSplit UNASSIGNED = new KafkaPartitionSplit(new TopicPartition("t", 1), 7, 9);
    private static final KafkaSourceEnumState STATE =
            new KafkaSourceEnumState(List.of(ASSIGNED), List.of(UNASSIGNED), true);

    private static <A, T> T convert(SimpleVersionedSerializer<A> theirs, A value, SimpleVersionedSerializer<T> ours)
            throws IOException {
        return ours.deserialize(theirs.getVersion(), theirs.serialize(value));
    }

    @Test
    void enumeratorKeepsTheOffsetsOfUnassignedSplitsOnly() throws IOException {
        EnumeratorState state = convert(new KafkaSourceEnumStateSerializer(), STATE, new EnumeratorStateSerializer());
        assertThat(state.coverage()).isEqualTo(Coverage.EVERYTHING);
        assertThat(state.topics().get("t").generations()).isEqualTo(Map.of(0, 0, 1, 0));
        assertThat(state.unassigned())
                .containsExactly(new Split(
                        UNASSIGNED.getTopicPartition(),
                        null,
                        0,
                        Position.at(7),
                        new Offset.At(9),
                        Split.Origin.RESTORED));
    }

    @Test
    void stateOfDynamicKafkaSourceIsRefusedByName() {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", "kafka.invalid:9092");
        KafkaStream stream = new KafkaStream("s", Map.of("c", new ClusterMetadata(Set.of("t"), properties)));
        for (DynamicKafkaSourceEnumState state : List.of(
                new DynamicKafkaSourceEnumState(),
                new DynamicKafkaSourceEnumState(Set.of(stream), Map.of("c", STATE)))) {
            assertThatIOException()
                    .isThrownBy(() -> convert(
                            new DynamicKafkaSourceEnumStateSerializer(), state, new EnumeratorStateSerializer()))
                    .withMessageContaining("DynamicKafkaSource");
        }
        assertThatIOException()
                .isThrownBy(() -> convert(
                        new DynamicKafkaSourceSplitSerializer(),
                        new DynamicKafkaSourceSplit("c", ASSIGNED),
                        new SplitSerializer()))
                .withMessageContaining("DynamicKafkaSource");
    }
}
