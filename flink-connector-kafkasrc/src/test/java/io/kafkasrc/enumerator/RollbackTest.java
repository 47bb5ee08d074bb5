package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.cluster.FakeTopic;
import io.kafkasrc.plan.Given;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A task or the whole job goes back to a checkpoint, or to its start, and the log is no longer what it was. */
@SuppressWarnings("deprecation")
class RollbackTest {
    private static final String LOSS = "clicks-0 was at offset 5, with 4 to go";

    private final FakeCluster cluster = new FakeCluster();
    private final FakeTopic clicks = cluster.create("clicks", 1, 5);
    private final Given given = new Given().pattern("clicks|views");
    private final SimulatedJob job = new SimulatedJob(cluster);

    private void start() throws Exception {
        job.restart(given.settings(), 1);
        job.runWithoutCheckpoint(3);
    }

    private void readPastACheckpointAndDelete() throws Exception {
        start();
        job.runFor(0);
        clicks.log(0).end = 9;
        job.runWithoutCheckpoint(3);
        cluster.topics.remove("clicks");
    }

    private void fail(boolean global) {
        if (global) {
            job.failOver();
        } else {
            job.fail(0);
        }
    }

    private void assertFailsWith(String message) {
        assertThatThrownBy(() -> job.runWithoutCheckpoint(10)).hasMessageContaining(message);
    }

    private Set<Long> positions() {
        return Set.copyOf(job.downstream.snapshot(0).values());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void goingBackInATopicThatWasFoundDeletedIsALoss(boolean global) throws Exception {
        readPastACheckpointAndDelete();
        job.runWithoutCheckpoint(10);
        fail(global);
        assertFailsWith(LOSS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void goingBackBeforeTheDeletionIsNoticedIsALoss(boolean global) throws Exception {
        readPastACheckpointAndDelete();
        fail(global);
        assertFailsWith(LOSS);
    }

    @Test
    void restartThatALossCausesDoesNotForgiveIt() throws Exception {
        readPastACheckpointAndDelete();
        job.fail(0);
        for (int restarts = 0; restarts < 3; restarts++) {
            assertFailsWith(LOSS);
            job.failOver();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void topicThatCameAndWentSinceTheCheckpointIsALoss(boolean global) throws Exception {
        start();
        job.runFor(0);
        cluster.create("views", 1, 3);
        job.runWithoutCheckpoint(5);
        cluster.topics.remove("views");
        job.runWithoutCheckpoint(10);
        fail(global);
        assertFailsWith("views-0 was at offset 0, with 3 to go");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void deletedTopicThatACheckpointHasWholeIsNoLoss(boolean global) throws Exception {
        readPastACheckpointAndDelete();
        job.runFor(10);
        fail(global);
        job.runFor(10);
        assertThat(job.downstream.committed().values()).containsExactly(9L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void lossThatIsAllowedIsPassedAndNotHeldAgainstALaterRun(boolean global) throws Exception {
        given.onDataLoss = OnDataLoss.CONTINUE;
        readPastACheckpointAndDelete();
        job.runWithoutCheckpoint(10);
        fail(global);
        job.runFor(10);

        given.onDataLoss = OnDataLoss.FAIL;
        start();
        fail(global);
        job.runFor(10);
        assertThat(job.completed.enumerator().topics().get("clicks").dormant()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void startAtEarliestFollowsRetentionWhileThereIsNoCheckpoint(boolean checkpointing) throws Exception {
        job.checkpointing = checkpointing;
        start();
        for (long logStart : new long[] {3, 7}) {
            clicks.log(0).start = logStart;
            clicks.log(0).end = logStart + 2;
            job.downstream.starts = stream -> Set.of(logStart);
            job.fail(0);
            job.runWithoutCheckpoint(5);
            assertThat(positions()).containsExactly(logStart + 2);
        }
    }

    @Test
    void partitionFoundAfterACheckpointIsHeldToItsFirstOffset() throws Exception {
        start();
        job.runFor(0);
        FakeTopic views = cluster.create("views", 1, 5);
        job.runWithoutCheckpoint(5);
        views.log(0).start = 2;
        job.fail(0);
        assertFailsWith("views-0 was at offset 0 but now starts at 2");
    }

    @Test
    void startAtLatestWithoutCheckpointingRepeatsWhatIsLeftSince() throws Exception {
        job.checkpointing = false;
        given.start = OffsetsInitializer.latest();
        start();
        clicks.log(0).end = 9;
        clicks.log(0).start = 7;
        job.downstream.starts = stream -> Set.of(7L);
        job.fail(0);
        job.runWithoutCheckpoint(5);
        assertThat(positions()).containsExactly(9L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void startAtTheGroupWithoutCheckpointingGoesOnAtItsLastCommitUnlessThereIsAStop(boolean bounded) throws Exception {
        job.checkpointing = false;
        given.properties.put("group.id", "group");
        given.start = OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST);
        given.stop = bounded ? OffsetsInitializer.latest() : null;
        start();
        cluster.commits.put(new TopicPartition("clicks", 0), 4L);
        job.downstream.starts = stream -> Set.of(bounded ? 0L : 4L);
        job.fail(0);
        job.runWithoutCheckpoint(5);
        assertThat(positions()).containsExactly(5L);
    }

    @Test
    void enumeratorThatIsClosedBeforeItsStartIsNotKeptByItsGauges() throws Exception {
        start();
        assertThat(job.gauge("timestampReached")).isEqualTo(40L);
        job.enumerator.close();
        job.enumerator.start();
        assertThat(job.gauge("timestampReached")).isEqualTo(-1L);
    }

    @Test
    void gaugesShowTheEnumeratorThatFollowsAGlobalFailure() throws Exception {
        start();
        job.failOver();
        SimulatedJob.stepQueue(job.coordinator.work);
        SimulatedJob.stepQueue(job.coordinator.results);
        assertThat(job.gauge("unassignedSplits")).isEqualTo(1L);
        clicks.log(0).end = 9;
        job.runFor(4);
        assertThat(job.gauge("timestampReached")).isEqualTo(80L);
    }
}
