package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Log;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.Fingerprint;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Moves the positions of one source into a copy of its topics.
 *
 * @param anchors the last record before each position, where it is known
 */
record Translation(
        SavedSource source, Map<TopicPartition, Fingerprint> anchors, Translation.Options options, Edit edit) {

    /** What the user vouches for, and how hard to look. */
    static final class Options {
        @Option(
                names = "--max-disorder",
                paramLabel = "DURATION",
                converter = Times.Span.class,
                description =
                        "How far timestamps can be out of order, such as 5min. Where a record is not found, go back"
                                + " this far from its time. Default: go back to the first record.")
        @Nullable
        Duration maxDisorder;

        @Option(
                names = "--accept-gap",
                description = "Go on where the copy may begin too late to hold every unread record.")
        boolean acceptGap;

        @Option(
                names = "--same-partitions",
                description =
                        "Go on where the copy has more partitions, because each record kept its partition number.")
        boolean samePartitions;

        @Option(
                names = "--search-limit",
                paramLabel = "RECORDS",
                description = "How many records of a partition to search. Default: ${DEFAULT-VALUE}.")
        long searchLimit = 1_000_000;
    }

    void run(Connection copy, Progress progress) {
        List<String> topics = source.topics().entrySet().stream()
                .filter(topic -> !topic.getValue().dormant())
                .map(Map.Entry::getKey)
                .toList();
        Map<String, TopicInfo> infos = copy.existing(topics);
        infos.forEach(this::checkPartitions);
        List<TopicPartition> partitions = source.partitions().stream()
                .filter(partition -> infos.containsKey(partition.topic()) && isTranslatable(partition))
                .toList();
        Map<TopicPartition, Log> logs = copy.logs(partitions);
        Map<TopicPartition, RecordSearch> searches = new HashMap<>();
        copy.offsetsAt(times(partitions, Duration.ZERO))
                .forEach((partition, start) -> searches.put(partition, new RecordSearch(anchorOf(partition), start)));
        RecordSearch.run(searches, options.searchLimit, copy, progress);
        Map<TopicPartition, Long> byTime =
                options.maxDisorder == null ? Map.of() : copy.offsetsAt(times(partitions, options.maxDisorder));
        infos.forEach((topic, info) -> source.adopt(topic, info.id()));
        for (TopicPartition partition : partitions) {
            translate(partition, requireNonNull(logs.get(partition)), searches.get(partition), byTime.get(partition));
        }
    }

    private void checkPartitions(String topic, TopicInfo info) {
        int needed = 1
                + Collections.max(
                        requireNonNull(source.topics().get(topic)).generations().keySet());
        boolean wholeTopics = source.coverage().partitions().isEmpty();
        if (info.partitions() < needed || (info.partitions() > needed && wholeTopics && !options.samePartitions)) {
            throw new CommandException(
                    "The copy of '" + topic + "' has " + info.partitions() + " partitions, and the savepoint "
                            + needed
                            + ", so records may be in other partitions than they were. Use 'savepoint set-offsets --to-time'"
                            + (info.partitions() > needed ? ", or --same-partitions if they are not." : "."));
        }
    }

    private boolean isTranslatable(TopicPartition partition) {
        Split split = source.splits().get(partition);
        if (split != null && split.stop() instanceof Offset.At) {
            throw new CommandException(partition + " has a stop offset, which would mean another record in the copy."
                    + " Finish a bounded read on the old cluster.");
        }
        boolean numeric = source.offsetOf(partition) != null;
        if (!numeric) {
            edit.note(source, partition, Positions.of(source, partition), null, "stays: it is no number");
        }
        return numeric;
    }

    private Map<TopicPartition, Long> times(List<TopicPartition> partitions, Duration earlier) {
        return partitions.stream()
                .filter(anchors::containsKey)
                .collect(Collectors.toMap(p -> p, p -> anchorOf(p).timestamp() - earlier.toMillis()));
    }

    private Fingerprint anchorOf(TopicPartition partition) {
        return requireNonNull(anchors.get(partition));
    }

    private void translate(TopicPartition partition, Log log, @Nullable RecordSearch search, @Nullable Long byTime) {
        long before = requireNonNull(source.offsetOf(partition));
        Fingerprint match = search == null ? null : search.match().orElse(null);
        if (search != null && match != null) {
            move(partition, match.offset() + 1, match);
            String effect = search.doubt() == 0
                    ? "exact"
                    : replay(search.doubt(), "the last record read is there twice or more");
            edit.note(source, partition, before, search.doubt(), effect);
            return;
        }
        checkReachesBack(partition, log, search);
        long after = byTime == null ? log.start() : byTime;
        move(partition, after, null);
        // A copy that lags has yet to get some of the records that were read.
        long maxReplay = search == null ? before : Math.min(before, Math.max(0, log.end() - after));
        edit.note(
                source,
                partition,
                before,
                maxReplay,
                before == 0 ? "exact" : replay(maxReplay, whyNot(partition, search)));
    }

    /** The copy holds every unread record if it has one that is older than the last one read, or has never lost any. */
    private void checkReachesBack(TopicPartition partition, Log log, @Nullable RecordSearch search) {
        boolean hasOlder =
                anchors.containsKey(partition) && (search == null ? log.end() : search.start()) > log.start();
        if (hasOlder || (search == null && log.start() == 0)) {
            return;
        }
        String doubt = "The copy of " + partition + " begins at offset " + log.start()
                + ", with nothing that the job is" + " known to have read, so it may lack unread records.";
        if (!options.acceptGap) {
            throw new CommandException(doubt + " To read it from its first record all the same, add --accept-gap.");
        }
        edit.warn(doubt);
    }

    private String whyNot(TopicPartition partition, @Nullable RecordSearch search) {
        if (!anchors.containsKey(partition)) {
            return "the last record read is not known (see --old-bootstrap-servers)";
        }
        if (search == null) {
            return "the copy has not caught up with the last record read";
        }
        return "the last record read was not found" + (options.maxDisorder == null ? " (see --max-disorder)" : "");
    }

    private void move(TopicPartition partition, long offset, @Nullable Fingerprint last) {
        Long notBefore =
                requireNonNull(source.splits().get(partition)).position().notBefore();
        source.move(partition, new Position(new Offset.At(offset), null, last, notBefore));
    }

    private static String replay(long records, String why) {
        return "rereads up to " + records + ": " + why;
    }
}
