package io.kafkasrc.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PlacementTest {

    private static List<Split> splits(String topic, int from, int until) {
        return IntStream.range(from, until)
                .mapToObj(n ->
                        new Split(new TopicPartition(topic, n), null, 0, Position.at(0), null, Split.Origin.ASSIGNED))
                .toList();
    }

    private static EnumeratorState fresh(int... partitions) {
        List<Split> splits = new ArrayList<>();
        IntStream.range(0, partitions.length).forEach(t -> splits.addAll(splits("topic-" + t, 0, partitions[t])));
        return EnumeratorState.EMPTY.issue(splits);
    }

    private static Placement restore(EnumeratorState fresh, ToIntFunction<TopicPartition> holder, int readers) {
        Map<Integer, List<Split>> held = new HashMap<>();
        fresh.unassigned()
                .forEach(split -> held.computeIfAbsent(holder.applyAsInt(split.partition()), r -> new ArrayList<>())
                        .add(split));
        return Placement.atStart(fresh.withUnassigned(List.of()), held, Assignment.BALANCED, readers);
    }

    /** By how much the readers' counts differ, over the topics that match. */
    private static int imbalance(Owners owners, int readers, String topics) {
        int[] counts = new int[readers];
        owners.forEach(
                (partition, reader) -> counts[reader] += partition.topic().matches(topics) ? 1 : 0);
        IntSummaryStatistics range = IntStream.of(counts).summaryStatistics();
        return range.getMax() - range.getMin();
    }

    @Test
    void anyRestoreEndsBalancedAndSpreadAndTheNextMovesNothing() {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed * 7919L);
            EnumeratorState state =
                    fresh(random.ints(1 + random.nextInt(9), 1, 12).toArray());
            int readers = 1 + random.nextInt(9);
            int holders = 1 + random.nextInt(readers);
            Placement placement = restore(state, partition -> random.nextInt(holders), readers);

            assertThat(imbalance(placement.owners(), readers, ".*"))
                    .as("seed %d", seed)
                    .isLessThan(2);
            for (String topic : state.topics().keySet()) {
                assertThat(imbalance(placement.owners(), readers, topic))
                        .as("seed %d", seed)
                        .isLessThan(2);
            }
            assertThat(restore(state, placement.owners()::of, readers).moved())
                    .as("seed %d", seed)
                    .isZero();
        }
    }

    @Test
    void eightTopicsOfOnePartitionTakeEightReaders() {
        Placement placement = Placement.atStart(fresh(1, 1, 1, 1, 1, 1, 1, 1), Map.of(), Assignment.BALANCED, 8);
        assertThat(imbalance(placement.owners(), 8, ".*")).isZero();
    }

    @Test
    void addedReaderTakesOnlyItsShareAndTheOldCopiesGoStale() {
        EnumeratorState state = fresh(12);
        Placement placement = restore(state, partition -> partition.partition() % 3, 4);
        assertThat(placement.state().unassigned())
                .hasSize(3)
                .allMatch(split -> placement.owners().of(split.partition()) == 3);
        assertThat(state.unassigned().stream().filter(placement.state()::isCurrent))
                .hasSize(9);
    }

    @Test
    void grownTopicSpreadsOverReadersThatHaveNoneOfIt() {
        Placement before = Placement.atStart(fresh(4, 4), Map.of(), Assignment.BALANCED, 8);
        EnumeratorState grown = before.state().withUnassigned(List.of()).issue(splits("topic-0", 4, 8));
        Owners after = Placement.whileRunning(grown, before.owners(), Assignment.BALANCED, 8)
                .owners();
        assertThat(imbalance(after, 8, "topic-0")).isZero();
        before.owners()
                .forEach((partition, reader) -> assertThat(after.of(partition)).isEqualTo(reader));
    }

    @Test
    void coPartitionedTopicsShareReadersByNumber() {
        Owners owners = Placement.atStart(fresh(5, 5, 7), Map.of(), Assignment.CO_PARTITIONED, 3)
                .owners();
        List<Integer> readers = new ArrayList<>();
        owners.forEach((partition, reader) -> readers.add(reader));
        assertThat(readers).containsExactly(0, 1, 2, 0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 0, 1, 2, 0);
    }
}
