package io.kafkasrc.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.api.ScanFilter;
import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.cluster.FakeTopic;
import io.kafkasrc.cluster.Survey;
import io.kafkasrc.config.Subscription;
import io.kafkasrc.state.Coverage;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** One test for each rule in docs/guarantees.md. */
class ReconcilerTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeTopic clicks = cluster.create("clicks", 2, 10);
    private final Given given = new Given().topics("clicks");
    private EnumeratorState state = EnumeratorState.EMPTY;
    private List<Split> held = new ArrayList<>();

    private Reconciliation reconcile(Holdings holdings) {
        ClusterView view =
                Survey.take(cluster, given.settings(), state, holdings).view();
        return Reconciler.reconcile(state, given.settings(), view, holdings);
    }

    private Reconciliation restore() {
        return reconcile(Holdings.restored(state, held));
    }

    /** Runs the job until each of its new splits is at offset 5 of 10, and takes a savepoint. */
    private void runAndSave() {
        state = restore().state();
        held.removeIf(split -> !state.isCurrent(split));
        for (Split split : state.unassigned()) {
            FakeTopic topic = cluster.topics.get(split.partition().topic());
            held.add(split.withPosition(new Position(new Offset.At(5), 0, topic.fingerprint(4), null, 10))
                    .withStop(split.stop() == null ? null : new Offset.At(10)));
        }
        state = state.withUnassigned(List.of());
    }

    private void editHeld(UnaryOperator<Split> edit) {
        held = new ArrayList<>(held.stream().map(edit).toList());
    }

    private void saveAsApache() {
        runAndSave();
        editHeld(split -> split.withTopicId(null).withGeneration(0).withPosition(Position.at(5)));
        state = new EnumeratorState(
                Coverage.EVERYTHING, 0, Map.of("clicks", new TopicState(null, false, Map.of(0, 0, 1, 0))), List.of());
    }

    private static List<String> issued(Reconciliation result) {
        return result.state().unassigned().stream()
                .map(split -> split.partition() + "@" + split.position().next())
                .toList();
    }

    private static String only(Note.Level level, Reconciliation result) {
        assertThat(result.notes(level)).hasSize(1);
        if (level != Note.Level.FAILURE) {
            assertThat(result.notes(Note.Level.FAILURE)).isEmpty();
        }
        return result.notes(level).get(0).text();
    }

    @Test
    void unchangedJobChangesNothing() {
        runAndSave();
        assertThat(restore()).hasToString("Nothing changes.").returns(state, Reconciliation::state);
    }

    @Test
    void firstStartUsesTheConfiguredPositionAndLaterPartitionsTheirFirstRecord() {
        given.pattern("c.*");
        assertThat(issued(restore())).containsExactly("clicks-0@CONFIGURED", "clicks-1@CONFIGURED");
        runAndSave();
        clicks.grow(1);
        cluster.create("carts", 1, 1);
        cluster.create("views", 1, 1);
        assertThat(issued(restore())).containsExactly("carts-0@EARLIEST", "clicks-2@EARLIEST");
        assertThat(issued(reconcile(Holdings.UNKNOWN))).isEqualTo(issued(restore()));
    }

    @Test
    void topicAddedByTheUserStartsAtTheConfiguredPositionEvenAfterARestoreDuringAnOutage() {
        runAndSave();
        cluster.create("views", 1, 1);
        given.topics("clicks", "views");
        cluster.goDown();
        runAndSave();
        cluster.outage = null;
        assertThat(issued(restore())).containsExactly("views-0@CONFIGURED");
    }

    @Test
    void topicAddedToApachesStateStartsAtItsFirstRecord() {
        saveAsApache();
        cluster.create("views", 1, 1);
        given.topics("clicks", "views");
        assertThat(issued(restore())).containsExactly("views-0@EARLIEST");
        assertThat(restore().state().topics().get("clicks").id()).isEqualTo(clicks.id());
    }

    @Test
    void removedTopicIsDroppedEvenDuringAnOutage() {
        runAndSave();
        given.topics("views");
        cluster.goDown();
        assertThat(restore().state().topics()).isEmpty();
        assertThat(only(Note.Level.WARNING, restore())).contains("partitions 0-1 of 'clicks'", "no longer subscribes");
    }

    @Test
    void explicitPartitionsComeAndGoLikeTopics() {
        given.subscription = new Subscription.Partitions(Set.of(new TopicPartition("clicks", 0)));
        runAndSave();
        given.subscription = new Subscription.Partitions(Set.of(new TopicPartition("clicks", 1)));
        assertThat(issued(restore())).containsExactly("clicks-1@CONFIGURED");
        assertThat(restore().state().topics().get("clicks").generations()).containsOnlyKeys(1);

        given.subscription = new Subscription.Partitions(Set.of(new TopicPartition("clicks", 2)));
        assertThat(only(Note.Level.FAILURE, restore())).contains("has no partition 2; its last is 1");
    }

    @Test
    void customSubscriberAddsPartitionsAndNeverTakesThemAway() {
        given.subscription = new Subscription.Custom(admin -> Set.of(new TopicPartition("clicks", 0)));
        runAndSave();
        given.subscription = new Subscription.Custom(admin -> Set.of(new TopicPartition("clicks", 1)));
        assertThat(issued(restore())).containsExactly("clicks-1@EARLIEST");
        assertThat(restore().state().topics().get("clicks").generations()).containsOnlyKeys(0, 1);
    }

    @Test
    void filterPrunesPartitions() {
        given.filter = new ScanFilter(null, Set.of(1, 9), null, null, null);
        assertThat(issued(restore())).containsExactly("clicks-1@CONFIGURED");
    }

    @Test
    void topicThatTheFilterLeavesOutNeedNotExist() {
        given.topics("clicks", "gone").filter =
                new ScanFilter(null, Set.of(1), null, null, null, Set.of("gone"), Set.of());
        assertThat(restore().notes(Note.Level.FAILURE)).isEmpty();
    }

    @Test
    void staleBrokerChangesNothing() {
        Map<String, TopicInfo> withOldId = cluster.metadata();
        cluster.create("clicks", 3, 10);
        runAndSave();
        given.onTopicReplaced = OnTopicReplaced.FROM_BEGINNING;
        for (Map<String, TopicInfo> stale : List.of(withOldId, Map.<String, TopicInfo>of())) {
            cluster.staleMetadata = stale;
            assertThat(restore()).isEqualTo(new Reconciliation(state, List.of(), Set.of(), false));
        }
    }

    @Test
    void mistypedTopicFailsWithASuggestion() {
        given.topics("clikcs");
        assertThat(only(Note.Level.FAILURE, restore()))
                .contains("'clikcs' does not exist", "Did you mean 'clicks'?", "'scan.on-missing-topic' = 'wait'");
    }

    @Test
    void awaitedTopicIsReadFromItsFirstRecord() {
        given.topics("clicks", "views").onMissingTopic = OnMissingTopic.WAIT;
        assertThat(restore().settled()).isFalse();
        runAndSave();
        cluster.create("views", 1, 1);
        assertThat(issued(restore())).containsExactly("views-0@EARLIEST");
    }

    @Test
    void deletedListedTopicFailsOrSleepsUntilItIsBack() {
        runAndSave();
        cluster.topics.clear();
        assertThat(only(Note.Level.FAILURE, restore())).contains("'clicks' no longer exists");
        given.onMissingTopic = OnMissingTopic.WAIT;
        EnumeratorState awake = state;
        runAndSave();
        assertThat(state.topics().get("clicks").dormant()).isTrue();
        cluster.topics.put("clicks", clicks);
        assertThat(restore().state()).isEqualTo(awake);
    }

    @Test
    void deletedTopicUnderAPatternIsALossOnlyIfItHeldUnreadRecords() {
        given.pattern("c.*");
        runAndSave();
        cluster.topics.clear();
        assertThat(reconcile(Holdings.UNKNOWN).needPositions()).containsExactly("clicks");
        assertThat(only(Note.Level.FAILURE, restore())).contains("at offset 5, with 5 to go", "scan.on-data-loss");

        given.onDataLoss = OnDataLoss.CONTINUE;
        assertThat(only(Note.Level.WARNING, restore())).contains("with 5 to go");

        given.onDataLoss = OnDataLoss.FAIL;
        editHeld(split -> split.withPosition(new Position(new Offset.At(10), 0, null, null, 10)));
        assertThat(only(Note.Level.WARNING, restore())).startsWith("Topic 'clicks' was deleted, with no record known");
        assertThat(restore().state().topics().get("clicks").dormant()).isTrue();
    }

    @Test
    void copyIsRecognisedByOneRecordWhenRetentionHasTakenTheOthers() {
        runAndSave();
        FakeTopic copy = cluster.replaceByCopy("clicks");
        copy.log(0).start = 5;
        assertThat(restore().state().topics().get("clicks").id()).isEqualTo(copy.id());
        assertThat(issued(restore())).isEmpty();

        copy.log(1).start = 5;
        assertThat(only(Note.Level.FAILURE, restore())).contains("no record that was read before");
    }

    @Test
    void oneDifferentRecordOutweighsAMatch() {
        runAndSave();
        cluster.replaceByCopy("clicks");
        Position other =
                new Position(new Offset.At(5), 0, cluster.create("other", 1, 9).fingerprint(4), null);
        held.set(1, held.get(1).withPosition(other));
        assertThat(only(Note.Level.FAILURE, restore()))
                .contains("clicks-1 holds another record at offset 4", "from-beginning", "keep-offsets", "set-offsets");
    }

    @Test
    void copyIsNotTrustedWhileOnePartitionCannotBeChecked() {
        runAndSave();
        cluster.replaceByCopy("clicks").log(1).leaderless = true;
        assertThat(restore().state()).isEqualTo(state);
        assertThat(restore().settled()).isFalse();
    }

    @Test
    void replacedTopicIsTakenOnTrustOrFromItsBeginning() {
        runAndSave();
        cluster.create("clicks", 1, 3);
        given.onTopicReplaced = OnTopicReplaced.KEEP_OFFSETS;
        assertThat(held.stream().filter(restore().state()::isCurrent)).containsExactly(held.get(0));
        assertThat(restore().toString()).contains("Dropped the offsets of partition 1 of 'clicks'");

        given.onTopicReplaced = OnTopicReplaced.FROM_BEGINNING;
        assertThat(held).noneMatch(restore().state()::isCurrent);
        assertThat(issued(restore())).containsExactly("clicks-0@EARLIEST");
    }

    @Test
    void surplusOffsetsWithoutTopicIdsAreDroppedOnlyOnceEveryBrokerAgrees() {
        saveAsApache();
        Map<String, TopicInfo> shrunk = Map.of("clicks", new TopicInfo(clicks.id(), 1, Set.of()));
        cluster.staleMetadata = shrunk;
        assertThat(restore().state().topics()).isEqualTo(state.topics());
        clicks.logs().remove(1);
        assertThat(only(Note.Level.WARNING, restore())).contains("partition 1 of 'clicks'", "now has only 1");
    }

    @Test
    void splitThatNoReaderHasIsFinishedOnlyIfThereIsAStop() {
        saveAsApache();
        held.remove(1);
        assertThat(only(Note.Level.FAILURE, restore())).contains("no position for partition 1 of 'clicks'");
        given.stop = OffsetsInitializer.latest();
        assertThat(restore().notes()).isEmpty();
        assertThat(issued(restore())).containsExactly("clicks-0@5");
    }

    @Test
    void partitionThatApacheGaveToTwoReadersGoesOnFromTheEarlierPosition() {
        saveAsApache();
        held.add(held.get(0).withPosition(Position.at(3)));
        assertThat(issued(restore())).containsExactly("clicks-0@3");
    }

    @Test
    void readWithAStopKeepsItsPartitionsAndStopsUntilTheStopIsRemoved() {
        given.stop = OffsetsInitializer.latest();
        runAndSave();
        clicks.grow(1);
        assertThat(issued(restore())).isEmpty();
        given.stop = null;
        assertThat(issued(restore())).containsExactly("clicks-0@5", "clicks-1@5", "clicks-2@EARLIEST");
        assertThat(restore().state().unassigned()).allMatch(split -> split.stop() == null);
    }

    @Test
    void stopAddedAtARestoreAppliesToOldAndNewPartitions() {
        runAndSave();
        clicks.grow(1);
        given.stop = OffsetsInitializer.latest();
        assertThat(restore().state().unassigned())
                .hasSize(3)
                .allMatch(split -> split.stop() == Offset.Pending.CONFIGURED);
        assertThat(restore().state().coverage().closed()).isTrue();
    }

    @Test
    void unequalCoPartitionedTopicsAreRefusedAtTheStartAndToleratedLater() {
        given.topics("clicks", "views").assignment = Assignment.CO_PARTITIONED;
        FakeTopic views = cluster.create("views", 1, 10);
        assertThat(only(Note.Level.FAILURE, restore())).contains("{clicks=2, views=1}");
        views.grow(10);
        runAndSave();
        views.grow(10);
        assertThat(only(Note.Level.WARNING, restore())).contains("{clicks=2, views=3}");
        assertThat(issued(restore())).containsExactly("views-2@EARLIEST");
    }

    @Test
    void partitionsAreNamedInRanges() {
        assertThat(Note.partitions("t", List.of(7, 0, 1, 2, 200, 201))).isEqualTo("partitions 0-2, 7, 200-201 of 't'");
    }
}
