package io.kafkasrc.plan;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Which reader reads what. A partition has no owner only if the reader that had it has finished.
 *
 * @param state its unassigned splits are those to send to their owners
 * @param moved how many splits changed readers
 */
public record Placement(EnumeratorState state, Owners owners, int moved) {

    /**
     * Places every split, before any is read.
     *
     * @param held the restored splits of each reader; none at a first start
     */
    public static Placement atStart(
            EnumeratorState state, Map<Integer, List<Split>> held, Assignment assignment, int readers) {
        Table table = new Table(state);
        Owners holders = new Owners();
        held.forEach((reader, splits) -> splits.forEach(split -> {
            holders.put(split.partition(), reader);
            if (state.isCurrent(split)) {
                table.add(split.partition(), reader, split.isFinished());
            }
        }));
        state.unassigned().forEach(split -> table.add(split.partition(), holders.of(split.partition()), false));
        Owners owners = table.place(assignment, readers, true);
        List<Split> moves = new ArrayList<>();
        held.forEach((reader, splits) -> splits.stream()
                .filter(split -> state.isCurrent(split) && owners.of(split.partition()) != reader)
                .forEach(moves::add));
        return new Placement(state.issue(moves), owners, moves.size());
    }

    /** Places the unassigned splits of {@code state} while the others, which cannot move, are being read. */
    public static Placement whileRunning(EnumeratorState state, Owners before, Assignment assignment, int readers) {
        Table table = new Table(state);
        before.forEach((partition, reader) -> {
            TopicState topic = state.topics().get(partition.topic());
            if (topic != null && topic.generations().containsKey(partition.partition())) {
                table.add(partition, reader, false);
            }
        });
        state.unassigned().forEach(split -> table.add(split.partition(), before.of(split.partition()), false));
        return new Placement(state, table.place(assignment, readers, false), 0);
    }

    /** Splits that are dormant or finished cost their reader nothing, so they take no part in balancing. */
    private static final class Table {
        private final EnumeratorState state;
        private final Owners working = new Owners();
        private final Owners resting = new Owners();

        Table(EnumeratorState state) {
            this.state = state;
        }

        void add(TopicPartition partition, int reader, boolean finished) {
            (finished || state.topicOf(partition).dormant() ? resting : working).put(partition, reader);
        }

        Owners place(Assignment assignment, int readers, boolean mayMove) {
            boolean byNumber = assignment == Assignment.CO_PARTITIONED;
            if (!byNumber && mayMove) {
                Balancer.rebalance(working, readers);
            } else if (!byNumber) {
                Balancer.placeNew(working, readers);
            }
            resting.forEach(working::put);
            working.topics()
                    .forEach(topic -> topic.replaceAll(
                            (partition, reader) -> byNumber || reader == Owners.NOBODY ? partition % readers : reader));
            return working;
        }
    }
}
