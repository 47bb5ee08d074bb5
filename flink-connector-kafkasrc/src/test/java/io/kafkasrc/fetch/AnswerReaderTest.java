package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.batch.TestBatches;
import io.kafkasrc.wire.FetchAnswer;
import io.kafkasrc.wire.Outcome;
import io.kafkasrc.wire.PartitionAnswer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.clock.ManualClock;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.junit.jupiter.api.Test;

/** What becomes of a broker's word that its log has diverged, or has nothing new. */
class AnswerReaderTest {
    private static final int BYTES = 1 << 20;
    private static final long POSITION = 100;
    private static final int EPOCH = 5;
    private static final long LOG_END = 1000;
    private static final FetchOptions OPTIONS =
            new FetchOptions(500, 500, 1, BYTES, BYTES, IsolationLevel.READ_COMMITTED, true, "", 100, 300_000);

    private final Track track = new Track(new Feed(TestBatches.PARTITION, null, POSITION, EPOCH, Long.MAX_VALUE), 0);

    private final ManualClock clock = new ManualClock();
    private final List<Integer> steps = new ArrayList<>();
    private Outcome outcome = Outcome.OK;
    private Integer preferredReplica;

    private List<Delivery> answer(ByteBuffer batches, Long divergedAt) {
        Link link = new Link(new Node(1, "broker", 9092));

        track.link = link;
        PartitionAnswer news =
                new PartitionAnswer(outcome, 0, LOG_END, LOG_END, batches, List.of(), divergedAt, preferredReplica);
        try (FetchStats stats = new FetchStats()) {
            return new AnswerReader(OPTIONS, new BufferPool(BYTES, () -> {}), new Troubles(stats, clock), clock, true)
                    .read(
                            TestRequests.of(link, List.of(new FetchPlanner.Share(track, BYTES)), BYTES, 0),
                            new FetchAnswer(Map.of(TestBatches.PARTITION, news), 0),
                            stats,
                            steps::add)
                    .deliveries();
        }
    }

    private List<Delivery> divergedAt(long offset) {
        return answer(ByteBuffer.allocate(0), offset);
    }

    private List<Delivery> recordAt(long offset, int epoch) {
        // Neither field is under the CRC.
        ByteBuffer batch = ByteBuffer.wrap(new TestBatches(1).add(2, "none", 1).bytes());
        return answer(batch.putLong(0, offset).putInt(12, epoch), null);
    }

    @Test
    void eachPartitionIsAStepOfItsSize() {
        Slice slice = (Slice) recordAt(POSITION, EPOCH).get(0);

        assertThat(steps).containsExactly(slice.run().size());
    }

    @Test
    void followersVerdictIsPutToTheLeaderItself() {
        track.replica = 2;
        assertThat(divergedAt(90)).isEmpty();
        assertThat(track.replica).isEqualTo(Track.NO_BROKER);
        assertThat(track.needsLeader).isTrue();
        assertThat(recordAt(POSITION, EPOCH)).singleElement().isInstanceOf(Slice.class);
        assertThat(track.needsLeader).isFalse();
    }

    @Test
    void logThatWasCutBeforeThePositionHasDiverged() {
        assertThat(divergedAt(90)).containsExactly(new Delivery.Diverged(track.feed, 90));
    }

    @Test
    void epochThatCompactionRemovedIsNoLoss() {
        assertThat(divergedAt(150)).isEmpty();
        assertThat(track.ask(BYTES).lastEpoch()).isNull();
        assertThat(recordAt(150, EPOCH + 1)).singleElement().isInstanceOf(Slice.class);
        assertThat(track.ask(BYTES).offset()).isEqualTo(151);
        assertThat(track.ask(BYTES).lastEpoch()).isEqualTo(EPOCH + 1);
    }

    @Test
    void olderEpochWhereTheLastRecordWasReadHasDiverged() {
        assertThat(divergedAt(POSITION)).isEmpty();
        assertThat(track.ask(BYTES).offset()).isEqualTo(POSITION - 1);
        assertThat(recordAt(POSITION - 1, EPOCH - 1)).containsExactly(new Delivery.Diverged(track.feed, POSITION));
    }

    private long quietMillisAfter(int seconds) {
        clock.advanceTime(Duration.ofSeconds(seconds));
        answer(ByteBuffer.allocate(0), null);
        return track.feed.status().quietMillis();
    }

    @Test
    void followersSilenceCountsOnlyOnceTheLeaderHasConfirmedIt() {
        track.offset = LOG_END;
        track.leader = 1;
        preferredReplica = 2;
        assertThat(quietMillisAfter(1)).isZero();

        preferredReplica = null;
        assertThat(quietMillisAfter(4)).isZero();
        assertThat(track.source()).isEqualTo(2);
        assertThat(quietMillisAfter(1)).isZero();
        assertThat(track.source()).isEqualTo(1);

        preferredReplica = 2;
        assertThat(quietMillisAfter(1)).isEqualTo(6000);
        assertThat(track.source()).isEqualTo(2);
    }

    @Test
    void leaderThatStaysInAnEarlierEpochThanThePositionHasLostItsLog() {
        track.fetchById = true;
        track.leaderEpoch = EPOCH - 1;
        outcome = new Outcome(Outcome.Kind.OUT_OF_RANGE, "OFFSET_OUT_OF_RANGE");
        assertThat(answer(ByteBuffer.allocate(0), null)).isEmpty();
        clock.advanceTime(Duration.ofMinutes(5));
        assertThat(answer(ByteBuffer.allocate(0), null)).containsExactly(new Delivery.Diverged(track.feed, POSITION));
    }
}
