package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.fetch.Feed;
import io.kafkasrc.plan.Given;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Split;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;

/** What must hold of a simulated job between any two steps. {@link Downstream} checks each record. */
final class Invariants {
    private final SimulatedJob job;
    private final Given given;

    private KafkaEnumerator watched;
    private EnumeratorState lastState;

    /** Running splits never move, so balance is owed only until a topic shrinks, goes or comes back. */
    private boolean balanceOwed;

    Invariants(SimulatedJob job, Given given) {
        this.job = job;
        this.given = given;
    }

    void afterStep() {
        Set<List<Object>> fetched = new HashSet<>();
        List<EnumeratorEvent.Keep> keeps = new ArrayList<>();
        for (SimulatedTask task : job.tasks) {
            for (Feed feed : task == null ? Set.<Feed>of() : task.fetcher.openFeeds()) {
                if (!fetched.add(List.of(feed.partition(), feed.topicId()))) {
                    fail("%s has two owners", feed.partition());
                }
            }
            if (task != null && task.lastKeepSent != null) {
                keeps.add(task.lastKeepSent);
            }
        }
        if (keeps.size() == job.tasks.length && given.stop == null) {
            checkPlacement(keeps);
        }
    }

    private void checkPlacement(List<EnumeratorEvent.Keep> keeps) {
        IntSummaryStatistics counts = new IntSummaryStatistics();
        for (int reader = 0; reader < keeps.size(); reader++) {
            EnumeratorEvent.Keep keep = keeps.get(reader);
            int working = 0;
            for (TopicPartition partition : keep.generations().keySet()) {
                working += keep.dormantTopics().contains(partition.topic()) ? 0 : 1;
                if (given.assignment == Assignment.CO_PARTITIONED && partition.partition() % keeps.size() != reader) {
                    fail("%s is on reader %d", partition, reader);
                }
            }
            counts.accept(working);
        }
        if (given.assignment == Assignment.BALANCED && balanceOwed && counts.getMax() - counts.getMin() > 1) {
            fail("Out of balance: %s", keeps);
        }
    }

    void afterRound() {
        EnumeratorState state = job.enumerator.snapshotState(0);
        if (watched != job.enumerator) {
            watched = job.enumerator;
            balanceOwed = true;
        } else {
            lastState.topics().forEach((name, before) -> {
                var now = state.topics().get(name);
                balanceOwed &= now != null
                        && now.dormant() == before.dormant()
                        && now.generations()
                                .keySet()
                                .containsAll(before.generations().keySet());
            });
        }
        lastState = state;
    }

    /** Each partition has one position, and that is where the downstream state has got to. */
    void afterCheckpoint(Map<UUID, String> contents) {
        EnumeratorState state = job.completed.enumerator();
        List<Split> current = new ArrayList<>(state.unassigned());
        job.completed.readers().values().forEach(current::addAll);
        current.removeIf(split -> !state.isCurrent(split));
        List<TopicPartition> partitions = current.stream().map(Split::partition).toList();
        assertThat(partitions).doesNotHaveDuplicates();
        if (given.stop == null) {
            assertThat(partitions)
                    .hasSize(state.topics().values().stream()
                            .mapToInt(topic -> topic.generations().size())
                            .sum());
        }
        for (Split split : current) {
            TopicPartition partition = split.partition();
            String content = contents.get(state.topicOf(partition).id());
            Long next = job.downstream
                    .committed()
                    .get(new Downstream.Stream(partition.topic(), content, partition.partition()));
            if (next != null) {
                assertThat(split.position().next()).as("%s", split).isEqualTo(new Offset.At(next));
            }
        }
    }
}
