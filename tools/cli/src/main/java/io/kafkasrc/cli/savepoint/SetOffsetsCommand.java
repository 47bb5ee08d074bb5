package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.ClusterOptions;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Log;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.ReportingCommand;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.cli.sources.StateFormat;
import io.kafkasrc.config.NearestName;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kafkasrc savepoint set-offsets}. */
@Command(
        name = "set-offsets",
        description = {
            "Write a copy of a savepoint in which partitions are at other offsets.",
            "",
            "An offset is that of the next record to read. --to-offset and --from-csv work without a cluster, and are"
                    + " checked against one that is given."
        },
        footer = {
            "  kafkasrc savepoint set-offsets savepoint-1a2b3c rewound \\",
            "    --to-time 2024-05-01T10:00:00Z --bootstrap-servers kafka:9092",
            "  kafkasrc savepoint set-offsets savepoint-1a2b3c moved \\",
            "    --topic clicks --partition 3 --to-offset 1200"
        })
final class SetOffsetsCommand extends EditingCommand {
    @ArgGroup(multiplicity = "1", heading = "%nWhere to, one of:%n")
    Target target = new Target();

    @Option(
            names = "--topic",
            split = ReportingCommand.COMMAS,
            splitSynopsisLabel = ",",
            paramLabel = "NAME",
            description = "Only these topics.")
    Set<String> topics = new TreeSet<>();

    @Option(
            names = "--partition",
            split = ReportingCommand.COMMAS,
            splitSynopsisLabel = ",",
            paramLabel = "NUMBER",
            description = "Only these partitions.")
    Set<Integer> numbers = new TreeSet<>();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    static final class Target {
        @Option(
                names = "--to-time",
                paramLabel = "TIME",
                converter = Times.Moment.class,
                description = "The first record at or after this time, such as 2024-05-01T10:00:00Z.")
        @Nullable
        Instant time;

        @Option(names = "--to-earliest", description = "The first record.")
        boolean earliest;

        @Option(names = "--to-latest", description = "The present end.")
        boolean latest;

        @Option(names = "--to-group", paramLabel = "GROUP", description = "This consumer group's commits.")
        @Nullable
        String group;

        @Option(names = "--to-offset", paramLabel = "OFFSET", description = "This offset.")
        @Nullable
        Long offset;

        @Option(names = "--from-csv", paramLabel = "FILE", description = "Rows of topic, partition and offset.")
        @Nullable
        Path csv;

        @Option(
                names = "--accept-gap",
                description =
                        "The oldest record left, where the offset is no longer in the log. Forgets deleted topics.")
        boolean acceptGap;

        @Option(names = "--keep-offsets", description = "The same offsets, in a topic that was replaced.")
        boolean keepOffsets;

        @Option(names = "--past-damage", description = "The first record after a damaged batch.")
        boolean pastDamage;
    }

    @Override
    void edit(List<SavedSource> sources, Edit edit, Progress progress) throws IOException {
        if (target.offset != null && target.offset < 0) {
            throw usageError("--to-offset must be 0 or more. For the ends, use --to-earliest or --to-latest.");
        }
        Map<TopicPartition, Long> listed = target.csv == null ? Map.of() : OffsetsCsv.read(target.csv);
        checkTopics(sources, listed.keySet());
        boolean offline = !cluster.isGiven() && (target.offset != null || target.csv != null);
        Map<String, String> group = target.group == null ? Map.of() : Map.of("group.id", target.group);
        try (Connection kafka = offline ? null : new Connection(cluster.client(group))) {
            Set<TopicPartition> taken = new HashSet<>();
            for (SavedSource source : sources) {
                List<TopicPartition> chosen = choose(source, listed.keySet(), kafka);
                if (!Collections.disjoint(taken, chosen)) {
                    throw new CommandException("Several sources read these partitions. Choose one with --source: "
                            + sources.stream().map(SavedSource::label).toList() + ".");
                }
                taken.addAll(chosen);
                if (!chosen.isEmpty()) {
                    apply(new Repositioning(source, edit), chosen, listed, kafka, progress);
                    edit.save(source);
                }
            }
            checkOutcome(taken, edit);
        }
    }

    private void checkTopics(List<SavedSource> sources, Set<TopicPartition> listed) {
        Set<String> known = new TreeSet<>();
        sources.forEach(source -> known.addAll(source.topics().keySet()));
        Stream.concat(
                        topics.stream(),
                        listed.stream().map(TopicPartition::topic).filter(this::wants))
                .filter(topic -> !known.contains(topic))
                .findFirst()
                .ifPresent(topic -> {
                    throw new CommandException("The savepoint has no offsets for topic '" + topic + "', only for "
                            + known + "." + NearestName.hint(topic, known));
                });
    }

    private void checkOutcome(Set<TopicPartition> taken, Edit edit) {
        Set<Integer> unknown = new TreeSet<>(numbers);
        taken.forEach(partition -> unknown.remove(partition.partition()));
        if (!unknown.isEmpty() || taken.isEmpty()) {
            throw new CommandException("There is no partition " + (unknown.isEmpty() ? "" : unknown + " ")
                    + "to change. 'savepoint inspect' lists those of the savepoint.");
        }
        if (edit.isEmpty()) {
            throw new CommandException(
                    "There is nothing of that kind to repair in these partitions. 'savepoint inspect'"
                            + " with the same cluster shows what a restore would meet. After a truncated log, give the offset"
                            + " that the job's error named to --to-offset.");
        }
    }

    private boolean wants(String topic) {
        return topics.isEmpty() || topics.contains(topic);
    }

    private List<TopicPartition> choose(SavedSource source, Set<TopicPartition> listed, @Nullable Connection kafka) {
        Set<TopicPartition> candidates = new TreeSet<>(SavedSource.ORDER);
        candidates.addAll(target.csv == null ? source.partitions() : listed);
        boolean lookedUp = target.earliest || target.latest || target.time != null || target.group != null;
        // Partitions added since the savepoint would start at their first record. Only our state says if they are read.
        if (kafka != null
                && lookedUp
                && source.format() == StateFormat.KAFKASRC
                && !source.coverage().closed()) {
            Predicate<TopicPartition> covered = source.coverage().matcher();
            kafka.describe(source.topics().keySet().stream().filter(this::wants).toList())
                    .forEach((topic, info) -> IntStream.range(0, info.partitions())
                            .mapToObj(number -> new TopicPartition(topic, number))
                            .filter(covered)
                            .forEach(candidates::add));
        }
        return candidates.stream()
                .filter(partition -> wants(partition.topic()) && source.topics().containsKey(partition.topic()))
                .filter(partition -> numbers.isEmpty() || numbers.contains(partition.partition()))
                .toList();
    }

    private void apply(
            Repositioning change,
            List<TopicPartition> chosen,
            Map<TopicPartition, Long> listed,
            @Nullable Connection kafka,
            Progress progress) {
        Function<TopicPartition, Position> given =
                partition -> Position.at(target.offset != null ? target.offset : requireNonNull(listed.get(partition)));
        if (kafka == null) {
            change.moveUnchecked(chosen, given);
        } else if (target.acceptGap) {
            change.acceptGaps(chosen, kafka);
        } else if (target.keepOffsets) {
            change.keepOffsets(chosen, kafka);
        } else if (target.pastDamage) {
            change.passDamage(chosen, kafka, new DamageProbe(kafka, progress));
        } else if (target.offset != null || target.csv != null) {
            change.move(chosen, kafka, logs -> given);
        } else {
            change.move(chosen, kafka, logs -> lookUp(logs, kafka));
        }
    }

    private Function<TopicPartition, Position> lookUp(Map<TopicPartition, Log> logs, Connection kafka) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        Long millis = target.time == null ? null : target.time.toEpochMilli();
        if (target.group != null) {
            offsets.putAll(kafka.complete(kafka.cluster().committed(logs.keySet())));
        } else {
            logs.forEach((partition, log) -> offsets.put(partition, target.earliest ? log.start() : log.end()));
        }
        if (millis != null) {
            offsets.putAll(kafka.offsetsAt(logs.keySet().stream().collect(Collectors.toMap(p -> p, p -> millis))));
        }
        return partition -> {
            Long offset = offsets.get(partition);
            if (offset == null) {
                throw new CommandException("Group '" + target.group + "' has no commit for " + partition
                        + ". Check its name, or leave that partition out with --topic and --partition.");
            }
            return new Position(new Offset.At(offset), null, null, millis);
        };
    }
}
