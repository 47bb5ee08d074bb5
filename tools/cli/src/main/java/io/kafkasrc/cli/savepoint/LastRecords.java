package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Log;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.cli.sources.StateFormat;
import io.kafkasrc.state.Fingerprint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The last record before each position of a source, by which the position is found again in a copy. */
final class LastRecords {
    /** How many offsets to look back in turn. Transaction markers, aborted records and compaction leave holes. */
    private static final List<Integer> WINDOWS = List.of(10, 1000, 100_000);

    private LastRecords() {}

    /** From the state where it has them, and otherwise from the {@code old} cluster, if there is one. */
    static Map<TopicPartition, Fingerprint> of(SavedSource source, @Nullable Connection old) {
        if (old == null && source.format() != StateFormat.KAFKASRC) {
            throw new CommandException(
                    "The state of " + source.format().writer() + " holds offsets only. Name the cluster"
                            + " that they are of with --old-bootstrap-servers, to look up the records there.");
        }
        Map<TopicPartition, Fingerprint> found = new HashMap<>();
        Map<TopicPartition, Long> lacking = new HashMap<>();
        source.splits().forEach((partition, split) -> {
            Long position = source.offsetOf(partition);
            Fingerprint last = split.position().lastEmitted();
            if (position != null && last != null && last.offset() < position) {
                found.put(partition, last);
            } else if (position != null && position > 0) {
                lacking.put(partition, position);
            }
        });
        if (old != null && !lacking.isEmpty()) {
            checkSameTopics(source, lacking.keySet(), old);
            lookUp(lacking, old, found);
        }
        return found;
    }

    private static void checkSameTopics(SavedSource source, Set<TopicPartition> partitions, Connection old) {
        old.existing(partitions.stream().map(TopicPartition::topic).distinct().toList())
                .forEach((topic, info) -> {
                    if (requireNonNull(source.topics().get(topic)).isReplacedBy(info.id())) {
                        throw new CommandException(
                                "Topic '" + topic + "' at " + old.client() + " is not the one that the job read."
                                        + " Correct or leave out --old-bootstrap-servers.");
                    }
                });
    }

    private static void lookUp(
            Map<TopicPartition, Long> positions, Connection old, Map<TopicPartition, Fingerprint> found) {
        Map<TopicPartition, Log> logs = old.logs(positions.keySet());
        for (int window : WINDOWS) {
            Map<TopicPartition, Long> from = new HashMap<>();
            positions.forEach((partition, position) -> {
                Log log = requireNonNull(logs.get(partition));
                if (!found.containsKey(partition) && position > log.start() && position <= log.highWatermark()) {
                    from.put(partition, Math.max(log.start(), position - window));
                }
            });
            old.read(from, window, record -> {
                TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                if (record.offset() < positions.getOrDefault(partition, 0L)) {
                    found.put(partition, Fingerprint.of(record));
                }
            });
        }
    }
}
