package io.kafkasrc.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.plan.Given;
import io.kafkasrc.state.EnumeratorEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.testutils.source.reader.TestingReaderContext;
import org.apache.flink.util.Collector;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KafkaReaderTest {

    @Test
    void decoderThatFailsToOpenIsClosed() {
        SourceSettings settings = new Given().topics("clicks").settings();
        HalfOpening decoder = new HalfOpening();
        assertThatThrownBy(() -> new KafkaReader<>(
                        new TestingReaderContext(), settings, decoder, ReaderServices.create(settings, 0)))
                .hasMessage("no registry");
        assertThat(decoder.closed).isTrue();
    }

    @Test
    void checkpointInTheMiddleOfASliceHasTheFingerprintOfTheLastRecordEmitted() throws Exception {
        RiggedReader rig = new RiggedReader(WatermarkStrategy.noWatermarks(), (Duration) null);
        rig.assign(0);
        rig.write(0, 5);
        assertThat(rig.checkpoint().get(0).position().lastEmitted()).isEqualTo(rig.topic.fingerprint(4));

        rig.startReading(0, 2000);

        assertThat(rig.emitted).hasSizeBetween(6, 1999);
        assertThat(rig.checkpoint().get(0).position().lastEmitted())
                .isEqualTo(rig.topic.fingerprint(rig.emitted.size() - 1));
    }

    @Test
    void unchangedPositionsAreCommittedAgainOnlyAfterAWhile() throws Exception {
        RiggedReader rig = new RiggedReader(WatermarkStrategy.noWatermarks(), (Duration) null);
        rig.assign(0);
        rig.write(0, 5);
        rig.checkpoint();
        assertThat(rig.cluster.commits.values()).containsExactly(5L);

        rig.cluster.commits.clear();
        rig.pass(Duration.ofSeconds(9));
        rig.checkpoint();
        assertThat(rig.cluster.commits).isEmpty();

        rig.pass(Duration.ofSeconds(1));
        rig.checkpoint();
        assertThat(rig.cluster.commits.values()).containsExactly(5L);

        rig.write(0, 6);
        rig.checkpoint();
        assertThat(rig.cluster.commits.values()).containsExactly(6L);
    }

    @Test
    void checkpointDuringASlowCommitDoesNotRepeatIt() throws Exception {
        RiggedReader rig = new RiggedReader(WatermarkStrategy.noWatermarks(), (Duration) null);
        AtomicInteger commits = new AtomicInteger();
        rig.cluster.duringCommit = () -> {
            int checkpoint = 100 + commits.incrementAndGet();
            if (commits.get() < 5) {
                rig.reader.snapshotState(checkpoint);
                rig.reader.notifyCheckpointComplete(checkpoint);
            }
        };
        rig.assign(0);
        rig.write(0, 5);

        rig.checkpoint();

        assertThat(commits).hasValue(1);
    }

    @Test
    void unchangedPositionIsCommittedAtOnceUnderAnotherTopicId() throws Exception {
        RiggedReader rig = new RiggedReader(WatermarkStrategy.noWatermarks(), (Duration) null);
        rig.assign(0);
        rig.write(0, 5);
        rig.checkpoint();
        rig.cluster.commits.clear();

        rig.reader.handleSourceEvents(new EnumeratorEvent.Keep(
                Map.of(new TopicPartition("clicks", 0), 0), Map.of("clicks", new UUID(1, 2)), Set.of(), true));
        rig.checkpoint();

        assertThat(rig.cluster.commits.values()).containsExactly(5L);
    }

    private static final class HalfOpening implements RecordDecoder<String> {
        boolean closed;

        @Override
        public void open(InitializationContext context) throws IOException {
            throw new IOException("no registry");
        }

        @Override
        public void decode(RecordView record, Collector<String> out) {}

        @Override
        public void close() {
            closed = true;
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
