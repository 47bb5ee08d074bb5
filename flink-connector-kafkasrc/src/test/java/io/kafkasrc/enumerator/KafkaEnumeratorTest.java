package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.cluster.FakeTopic;
import io.kafkasrc.plan.Given;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.SourceException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;

class KafkaEnumeratorTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeTopic clicks = cluster.create("clicks", 2, 5);
    private final Given given = new Given().topics("clicks");
    private final SimulatedJob job = new SimulatedJob(cluster);

    private void start(int seconds) throws Exception {
        job.restart(given.settings(), 2);
        job.runFor(seconds);
    }

    private Long readUpTo(FakeTopic topic, int partition) {
        String name = topic.content().substring(0, topic.content().indexOf('#'));
        return job.downstream.committed().get(new Downstream.Stream(name, topic.content(), partition));
    }

    @Test
    void firstStartFailsSoonIfTheClusterIsSilent() {
        cluster.goDown();
        assertThatThrownBy(() -> start(3)).isInstanceOf(SourceException.class).hasMessage("no answer");
    }

    @Test
    void stateFromBeforeTheFirstAnswerDoesNotTurnAWrongAddressIntoAnOutage() throws Exception {
        cluster.goDown();
        start(0);
        assertThat(job.completed.enumerator().isBlank()).isTrue();
        assertThatThrownBy(() -> start(3)).isInstanceOf(SourceException.class);
    }

    @Test
    void outageOfAnHourIsWaitedOutAcrossARestore() throws Exception {
        start(3);
        cluster.goDown();
        job.runFor(1800);
        start(1800);
        cluster.outage = null;
        clicks.log(0).end = 9;
        job.runFor(2);
        assertThat(readUpTo(clicks, 0)).isEqualTo(9);
    }

    @Test
    void refusedCredentialsFailTheJobAfterFiveMinutesWithoutABreak() throws Exception {
        start(3);
        RuntimeException refusal = new SaslAuthenticationException("wrong password");
        cluster.outage = refusal;
        job.runFor(290);
        cluster.outage = null;
        job.runFor(5);
        cluster.outage = refusal;
        job.runFor(290);
        assertThatThrownBy(() -> job.runFor(20)).hasMessage("Gave up after 5 minutes. wrong password");
    }

    @Test
    void replacedTopicIsNoticedWithDiscoveryOff() throws Exception {
        given.discovery = Duration.ZERO;
        start(3);
        cluster.create("clicks", 2, 50);
        assertThatThrownBy(() -> job.runFor(10)).hasMessageContaining("holds another record at offset 4");
    }

    @Test
    void newPartitionIsLeftAloneWithDiscoveryOff() throws Exception {
        given.discovery = Duration.ZERO;
        start(3);
        clicks.grow(5);
        job.runFor(100);
        assertThat(readUpTo(clicks, 2)).isNull();
    }

    @Test
    void startAtLatestWithoutALeaderKeepsWhatIsWrittenMeanwhile() throws Exception {
        given.start = OffsetsInitializer.latest();
        clicks.log(1).leaderless = true;
        long firstAfterTheStart = Duration.ofDays(1).plusSeconds(1).toMillis() / 10;
        job.downstream.starts = stream -> Set.of(firstAfterTheStart);
        start(3);
        clicks.log(1).end = firstAfterTheStart + 2;
        clicks.log(1).leaderless = false;
        start(3);
        assertThat(readUpTo(clicks, 1)).isEqualTo(firstAfterTheStart + 2);
    }

    @Test
    void boundedReadWaitsForAMissingTopicIfToldTo() throws Exception {
        given.topics("clicks", "views").stop = OffsetsInitializer.latest();
        given.onMissingTopic = OnMissingTopic.WAIT;
        start(20);
        assertThat(job.isFinished()).isFalse();
        FakeTopic views = cluster.create("views", 1, 3);
        job.runFor(10);
        assertThat(job.isFinished()).isTrue();
        assertThat(readUpTo(views, 0)).isEqualTo(3);
    }

    @Test
    void boundedReadGoesOnInACopyAfterOneReaderHasFinished() throws Exception {
        given.stop = OffsetsInitializer.latest();
        clicks.log(1).end = 300;
        start(3);
        assertThat(job.tasks[0].finished).isTrue();
        assertThat(job.tasks[1].finished).isFalse();
        cluster.replaceByCopy("clicks");
        job.runFor(60);
        assertThat(job.isFinished()).isTrue();
        assertThat(readUpTo(clicks, 1)).isEqualTo(300);
    }

    @Test
    void boundedReadStartsOverInAReplacedTopicOnlyByARestart() throws Exception {
        given.stop = OffsetsInitializer.latest();
        given.onTopicReplaced = OnTopicReplaced.FROM_BEGINNING;
        clicks.log(1).end = 300;
        start(3);
        FakeTopic replacement = cluster.create("clicks", 2, 4);
        assertThatThrownBy(() -> job.runFor(10)).hasMessageContaining("when the job restarts");
        start(5);
        assertThat(job.isFinished()).isTrue();
        assertThat(List.of(readUpTo(replacement, 0), readUpTo(replacement, 1))).containsOnly(4L);
    }

    @Test
    void finishedReaderDoesNotMakeHybridSourceSpin() throws Exception {
        given.stop = OffsetsInitializer.latest();
        job.restart(given.settings(), 1);
        job.runFor(5);
        job.passTime(Duration.ofSeconds(1));
        job.tasks[0].poll(record -> {});
        assertThat(job.isFinished()).isTrue();
        assertThat(job.tasks[0].reader.isAvailable()).isNotDone();
    }

    @Test
    void splitsCountAsUnassignedUntilTheirReaderIsUp() throws Exception {
        job.restart(given.settings(), 2);
        SimulatedJob.stepQueue(job.coordinator.work);
        SimulatedJob.stepQueue(job.coordinator.results);
        assertThat(job.gauge("unassignedSplits")).isEqualTo(2L);
        job.runFor(2);
        assertThat(job.gauge("unassignedSplits")).isEqualTo(0L);
    }

    @Test
    void readerStateWithoutEnumeratorStateIsNotTakenForAFreshStart() throws Exception {
        start(3);
        job.completed = new SimulatedJob.Checkpoint(1, EnumeratorState.EMPTY, job.completed.readers(), Map.of());
        assertThatThrownBy(() -> start(3)).hasMessageContaining("The savepoint is incomplete");
    }

    @Test
    void boundedReadFinishesIfATopicIsDeletedBeforeItsOffsetsCouldBeLookedUp() throws Exception {
        given.pattern("clicks").stop = OffsetsInitializer.latest();
        clicks.log(1).leaderless = true;
        start(3);
        cluster.topics.remove("clicks");
        job.runFor(20);
        assertThat(job.isFinished()).isTrue();
    }
}
