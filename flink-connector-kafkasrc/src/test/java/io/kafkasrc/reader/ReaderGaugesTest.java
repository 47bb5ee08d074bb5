package io.kafkasrc.reader;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.ReaderEvent;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.junit.jupiter.api.Test;

class ReaderGaugesTest {
    private static final String FIRST = "KafkaSourceReader.topic.clicks.partition.0.";

    private static RiggedReader reader(Long rate) throws Exception {
        return new RiggedReader(WatermarkStrategy.noWatermarks(), new SourceSettings.Flow(1 << 20, null, rate, null));
    }

    @Test
    void gaugesLeaveWithTheirSplitAndComeBackWithIt() throws Exception {
        RiggedReader rig = reader(null);
        rig.assign(0);
        rig.write(0, 5);
        assertThat(rig.metric(FIRST + "currentOffset")).isEqualTo(4);

        rig.remove(0);
        assertThat(rig.metrics.keySet()).noneMatch(name -> name.contains("clicks"));

        rig.assign(0);
        assertThat(rig.metric(FIRST + "currentOffset")).isEqualTo(-1);
        rig.write(0, 8);
        assertThat(rig.metric(FIRST + "currentOffset")).isEqualTo(7);
    }

    @Test
    void replacedSplitShowsItsOwnLagBeforeAnyFetch() throws Exception {
        RiggedReader rig = reader(null);
        rig.assign(0);
        rig.write(0, 5);
        rig.add(RiggedReader.split(0, 1, new Position(new Offset.At(2), null, null, null, 5), null));
        assertThat(rig.metric(FIRST + "recordsLag")).isEqualTo(3);
        assertThat(rig.metric("pendingRecords")).isEqualTo(3);
    }

    @Test
    void lagIsLookedUpAgainAfterAnOutage() throws Exception {
        RiggedReader rig = reader(null);
        rig.fetching = false;
        rig.assign(0);
        rig.cluster.goDown();
        rig.write(0, 5);
        rig.pass(ofSeconds(5));
        assertThat(rig.metric("pendingRecords")).isZero();

        rig.cluster.outage = null;
        rig.pass(ofSeconds(5));
        assertThat(rig.metric("pendingRecords")).isEqualTo(5);
    }

    @Test
    void readerWhoseEnumeratorIsGoneKeepsToTheRateByItself() throws Exception {
        RiggedReader rig = reader(100L);
        rig.add(RiggedReader.split(0, 0, Position.at(0), 1000L));
        rig.reader.notifyNoMoreSplits();
        rig.poll();
        rig.write(0, 1000);
        rig.pass(ofSeconds(2));
        assertThat(rig.emitted).hasSize(200);
        assertThat(rig.context.getSentEvents()).noneMatch(ReaderEvent.PermitRequest.class::isInstance);
    }
}
