package io.kafkasrc.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.ScanFilter;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.plan.Given;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation")
class OffsetLookupTest {
    private static final TopicPartition FIRST = new TopicPartition("t", 0);
    private static final TopicPartition SECOND = new TopicPartition("t", 1);
    private static final long NOW = 5000;

    private final FakeCluster cluster = new FakeCluster();
    private final FakeTopic topic = cluster.create("t", 2, 100);
    private final Given given = new Given().topics("t");
    private Offset start = Offset.Pending.CONFIGURED;
    private Set<TopicPartition> leaderless = Set.of();

    @BeforeEach
    void logsRunFrom10To100() {
        topic.logs().forEach(log -> log.start = 10);
        given.properties.put("group.id", "g");
    }

    private OffsetLookup.Result lookUp() {
        SourceSettings settings = given.settings();
        Offset stop = given.stop == null ? null : Offset.Pending.CONFIGURED;
        List<Split> splits = Stream.of(FIRST, SECOND)
                .map(partition -> new Split(partition, null, 1, Position.of(start), stop, Split.Origin.ASSIGNED))
                .toList();
        return new OffsetLookup(cluster, settings, settings.client().load(), NOW).resolve(splits, leaderless);
    }

    private List<String> ranges() {
        return lookUp().changed().stream()
                .map(split -> split.position().next() + ".." + (split.stop() == null ? "" : split.stop()))
                .toList();
    }

    private record Custom(
            BiFunction<Collection<TopicPartition>, PartitionOffsetsRetriever, Map<TopicPartition, Long>> offsets)
            implements OffsetsInitializer {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            return offsets.apply(partitions, retriever);
        }

        @Override
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return OffsetResetStrategy.LATEST;
        }
    }

    @Test
    void onlyAStartThatWasLookedUpAsTheFirstRecordFollowsRetention() {
        given.start = OffsetsInitializer.offsets(Map.of(FIRST, 10L));
        given.stop = OffsetsInitializer.latest();
        assertThat(ranges()).containsExactly("10..100", "10..100");
        assertThat(lookUp().changed())
                .extracting(Split::origin)
                .containsExactly(Split.Origin.ASSIGNED, Split.Origin.ASSIGNED_AT_LOG_START);
    }

    @Test
    void openTransactionIsAfterTheStartAndBeforeTheStop() {
        topic.log(0).inOpenTransaction = 7;
        given.start = given.stop = OffsetsInitializer.latest();
        assertThat(ranges()).containsExactly("93..100", "100..100");
        given.properties.put("isolation.level", "read_uncommitted");
        assertThat(ranges()).containsExactly("100..100", "100..100");
    }

    @Test
    void timeThatNoRecordHasReachedStartsAtTheEndAndStillHolds() {
        topic.log(1).end = 20;
        given.start = OffsetsInitializer.timestamp(495);
        assertThat(ranges()).containsExactly("50..", "20..");
        assertThat(lookUp().changed().get(1).position().notBefore()).isEqualTo(495);
    }

    @Test
    void startTimeAppliesToANewPartitionOnlyWhileItIsInTheFuture() {
        start = Offset.Pending.EARLIEST;
        given.start = OffsetsInitializer.timestamp(NOW - 1);
        assertThat(lookUp().changed().get(0).position()).isEqualTo(Position.at(10));
        given.start = OffsetsInitializer.timestamp(NOW + 1);
        assertThat(lookUp().changed().get(0).position().notBefore()).isEqualTo(NOW + 1);
    }

    @Test
    void missingCommitFallsBackOrNamesTheOptions() {
        cluster.commits.put(FIRST, 42L);
        given.start = OffsetsInitializer.committedOffsets(OffsetResetStrategy.LATEST);
        assertThat(ranges()).containsExactly("42..", "100..");
        given.start = OffsetsInitializer.committedOffsets();
        assertThatThrownBy(this::lookUp)
                .hasMessageContainingAll(
                        "partition 1 of 't'", "group 'g'", "scan.startup.mode", "properties.auto.offset.reset");
    }

    @Test
    void unansweredCommitIsNotAMissingOne() {
        given.start = OffsetsInitializer.committedOffsets(OffsetResetStrategy.LATEST);
        cluster.goDown();
        assertThat(lookUp().changed()).isEmpty();
        assertThat(lookUp().troubles()).hasSize(2);
    }

    @Test
    void partitionWithoutASpecificOffsetStartsAtItsCommitAndStopsAtItsEnd() {
        cluster.commits.put(SECOND, 42L);
        given.start = OffsetsInitializer.offsets(Map.of(FIRST, 20L));
        given.stop = OffsetsInitializer.offsets(Map.of(FIRST, 30L));
        assertThat(ranges()).containsExactly("20..30", "42..100");
    }

    @Test
    void stopAtAMissingCommitFailsUnlessThereIsAFallback() {
        cluster.commits.put(FIRST, 42L);
        given.stop = OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST);
        assertThat(ranges()).containsExactly("10..42", "10..100");
        given.stop = OffsetsInitializer.committedOffsets();
        assertThatThrownBy(this::lookUp).hasMessageContainingAll("no stop offset", "scan.bounded.mode");
    }

    @Test
    void apachesNegativeOffsetsKeepTheirMeanings() {
        cluster.commits.put(SECOND, 42L);
        given.start = new Custom((partitions, retriever) -> Map.of(FIRST, -2L, SECOND, -3L));
        given.stop = OffsetsInitializer.offsets(Map.of(FIRST, -1L, SECOND, Long.MIN_VALUE));
        assertThat(ranges()).containsExactly("10..100", "42..");
        given.start = OffsetsInitializer.offsets(Map.of(FIRST, -4L));
        assertThatThrownBy(this::lookUp).hasMessageContaining("gives -4 for t-0, which is not an offset");
    }

    @Test
    void customInitializerNeverSeesAPartialAnswer() {
        given.start = new Custom((partitions, retriever) -> retriever.beginningOffsets(partitions));
        topic.log(1).leaderless = true;
        assertThat(ranges()).isEmpty();
        leaderless = Set.of(SECOND);
        assertThat(ranges()).containsExactly("10..");
    }

    @Test
    void latestWithoutALeaderRemembersWhenItWasAskedFor() {
        given.start = OffsetsInitializer.latest();
        leaderless = Set.of(SECOND);
        assertThat(lookUp().changed())
                .extracting(split -> split.position().next())
                .containsExactly(new Offset.At(100), new Offset.LatestAsOf(NOW));
    }

    @Test
    void emptyOrEndlessRangeIsNeverSilent() {
        given.start = OffsetsInitializer.offsets(Map.of(FIRST, 50L));
        given.stop = OffsetsInitializer.offsets(Map.of(FIRST, 40L, SECOND, 1500L));
        assertThat(lookUp().notes().toString())
                .contains("Nothing is read from t-0", "t-1 stops at offset 1,500 but ends at 100");
    }

    @Test
    void boundedReadFromBeyondTheEndIsAGap() {
        given.start = OffsetsInitializer.offsets(Map.of(FIRST, 500L));
        given.stop = OffsetsInitializer.latest();
        assertThatThrownBy(this::lookUp).hasMessageContainingAll("t-0 was at offset 500", "scan.on-data-loss");
        given.onDataLoss = OnDataLoss.CONTINUE;
        assertThat(ranges()).containsExactly("10..100", "10..100");
    }

    @Test
    void restoredPositionBeyondTheEndIsAGapWhenAStopIsAdded() {
        start = new Offset.At(500);
        given.stop = OffsetsInitializer.latest();
        assertThatThrownBy(this::lookUp).hasMessageContaining("was at offset 500");
    }

    @Test
    void filterOnlyTightensAndStaysInsideTheLog() {
        given.stop = OffsetsInitializer.latest();
        given.filter = new ScanFilter(null, null, 30L, 60L, null);
        assertThat(ranges()).containsOnly("30..60");
        given.filter = new ScanFilter(null, null, -5L, 9999L, -5L);
        assertThat(ranges()).containsOnly("10..100");
        given.filter = new ScanFilter(null, null, 9999L, -1L, null);
        assertThat(ranges()).containsOnly("100..0");
        assertThat(lookUp().notes()).isEmpty();
    }

    @Test
    void timeFilterDoesNotHideAGap() {
        given.start = OffsetsInitializer.offsets(Map.of(FIRST, 3L, SECOND, 20L));
        given.filter = new ScanFilter(null, null, null, null, 400L);
        assertThat(ranges()).containsExactly("3..", "40..");
    }
}
