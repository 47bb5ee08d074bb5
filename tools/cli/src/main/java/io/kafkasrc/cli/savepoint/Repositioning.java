package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Log;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.Fingerprint;
import io.kafkasrc.state.Gap;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The ways in which {@code set-offsets} changes one source. Each notes what it did. */
final class Repositioning {
    private final SavedSource source;
    private final Edit edit;

    Repositioning(SavedSource source, Edit edit) {
        this.source = source;
        this.edit = edit;
    }

    /** Without a cluster, a partition that the savepoint lacks can only be taken for a mistake. */
    void moveUnchecked(List<TopicPartition> chosen, Function<TopicPartition, Position> positions) {
        Set<TopicPartition> known = Set.copyOf(source.partitions());
        for (TopicPartition partition : chosen) {
            if (!known.contains(partition)) {
                throw new CommandException("The savepoint does not have " + partition + ". If that partition is newer"
                        + " than the savepoint, give the cluster too, with --bootstrap-servers.");
            }
            set(partition, positions.apply(partition), false);
        }
    }

    /** Moves partitions to the positions that {@code lookUp} finds for their logs. It settles a replaced topic too. */
    void move(
            List<TopicPartition> chosen,
            Connection kafka,
            Function<Map<TopicPartition, Log>, Function<TopicPartition, Position>> lookUp) {
        Map<String, TopicInfo> infos = kafka.existing(topicsOf(chosen));
        Set<String> replaced = replaced(infos);
        Set<TopicPartition> known = Set.copyOf(source.partitions());
        for (TopicPartition partition : chosen) {
            if (!exists(partition, infos) && !known.contains(partition)) {
                throw new CommandException(
                        "Topic '" + partition.topic() + "' has no partition " + partition.partition() + ".");
            }
        }
        Set<TopicPartition> moving = Set.copyOf(chosen);
        for (TopicPartition partition : source.partitions()) {
            if (replaced.contains(partition.topic()) && exists(partition, infos) && !moving.contains(partition)) {
                throw new CommandException(
                        "Topic '" + partition.topic() + "' was replaced, and " + partition + " would keep"
                                + " an offset of the old one. Set all of its partitions, or run --keep-offsets first.");
            }
        }
        replaced.forEach(topic -> adopt(topic, infos));
        List<TopicPartition> present =
                chosen.stream().filter(partition -> exists(partition, infos)).toList();
        Map<TopicPartition, Log> logs = kafka.logs(present);
        Function<TopicPartition, Position> positions = lookUp.apply(logs);
        for (TopicPartition partition : present) {
            Position position = positions.apply(partition);
            Log log = requireNonNull(logs.get(partition));
            long offset = ((Offset.At) position.next()).value();
            if (log.gapAt(partition, offset).isPresent()) {
                throw new CommandException(partition + " cannot be set to offset " + offset + ": its log reaches from "
                        + log.start() + " to " + log.highWatermark() + ".");
            }
            set(partition, position, replaced.contains(partition.topic()));
        }
    }

    /** Does once what {@code scan.on-data-loss} = {@code continue} would. */
    void acceptGaps(List<TopicPartition> chosen, Connection kafka) {
        Map<String, TopicInfo> infos = kafka.describe(topicsOf(chosen));
        refuseReplaced(infos);
        // One broker's answer may be out of date, and offsets that are forgotten do not come back.
        List<String> absent = infos.keySet().stream()
                .filter(topic -> TopicInfo.ABSENT.equals(infos.get(topic)))
                .toList();
        Map<String, TopicInfo> confirmed =
                absent.isEmpty() ? Map.of() : kafka.complete(kafka.cluster().describeOnEveryBroker(absent));
        forget(
                partition -> TopicInfo.ABSENT.equals(confirmed.get(partition.topic())),
                "forgotten: the topic is deleted");
        logsOfPositions(chosen, infos, kafka)
                .forEach((partition, log) ->
                        gapOf(partition, log).ifPresent(gap -> set(partition, Position.at(gap.resumeAt()), false)));
    }

    /** Does once what {@code scan.on-topic-replaced} = {@code keep-offsets} would. */
    void keepOffsets(List<TopicPartition> chosen, Connection kafka) {
        Map<String, TopicInfo> infos = kafka.describe(topicsOf(chosen));
        Set<String> replaced = replaced(infos);
        replaced.forEach(topic -> adopt(topic, infos));
        List<TopicPartition> kept = source.partitions().stream()
                .filter(p -> replaced.contains(p.topic()))
                .toList();
        kept.forEach(p -> edit.note(source, p, Positions.of(source, p), null, "kept, in the new topic"));
        logsOfPositions(kept, infos, kafka)
                .forEach((partition, log) -> gapOf(partition, log)
                        .ifPresent(gap ->
                                edit.warn(gap.describe() + " A restore will stop there, unless you --accept-gap.")));
    }

    /** Moves each partition that is at a damaged batch to the first offset that can be read. */
    void passDamage(List<TopicPartition> chosen, Connection kafka, DamageProbe probe) {
        Map<String, TopicInfo> infos = kafka.describe(topicsOf(chosen));
        refuseReplaced(infos);
        logsOfPositions(chosen, infos, kafka)
                .forEach((partition, log) -> probe.offsetPastDamage(
                                partition, requireNonNull(source.offsetOf(partition)), log.end())
                        .ifPresent(offset -> set(partition, Position.at(offset), false)));
    }

    private Map<TopicPartition, Log> logsOfPositions(
            List<TopicPartition> partitions, Map<String, TopicInfo> infos, Connection kafka) {
        Map<TopicPartition, Log> logs = new TreeMap<>(SavedSource.ORDER);
        logs.putAll(kafka.logs(partitions.stream()
                .filter(partition -> exists(partition, infos) && source.offsetOf(partition) != null)
                .filter(partition ->
                        !requireNonNull(source.splits().get(partition)).isFinished())
                .toList()));
        return logs;
    }

    private Optional<Gap> gapOf(TopicPartition partition, Log log) {
        return log.gapAt(partition, requireNonNull(source.offsetOf(partition)));
    }

    private void set(TopicPartition partition, Position position, boolean newTopic) {
        Object shown = Positions.of(source, partition);
        Long before = newTopic ? null : source.offsetOf(partition);
        long after = ((Offset.At) position.next()).value();
        String effect;
        Fingerprint last = null;
        if (before == null) {
            effect = newTopic ? "set, in the new topic" : "set";
        } else if (before == after) {
            effect = "stays";
            last = requireNonNull(source.splits().get(partition)).position().lastEmitted();
        } else {
            effect = before < after ? "skips " + (after - before) : "rereads " + (before - after);
        }
        source.move(partition, new Position(position.next(), null, last, position.notBefore()));
        edit.note(source, partition, shown, null, effect);
    }

    private void adopt(String topic, Map<String, TopicInfo> infos) {
        TopicInfo info = requireNonNull(infos.get(topic));
        forget(
                partition -> partition.topic().equals(topic) && !exists(partition, infos),
                "forgotten: the new topic lacks it");
        source.adopt(topic, info.id());
    }

    private void forget(Predicate<TopicPartition> which, String effect) {
        Map<TopicPartition, Object> before = new LinkedHashMap<>();
        source.partitions().stream().filter(which).forEach(p -> before.put(p, Positions.of(source, p)));
        source.forget(which);
        before.forEach((partition, shown) -> edit.note(source, partition, shown, null, effect));
    }

    private Set<String> replaced(Map<String, TopicInfo> infos) {
        Set<String> replaced = new TreeSet<>();
        infos.forEach((topic, info) -> {
            if (info.exists() && requireNonNull(source.topics().get(topic)).isReplacedBy(info.id())) {
                replaced.add(topic);
            }
        });
        return replaced;
    }

    private void refuseReplaced(Map<String, TopicInfo> infos) {
        Set<String> replaced = replaced(infos);
        if (!replaced.isEmpty()) {
            throw new CommandException("The offsets of " + replaced + " are of another topic of that name. Settle that"
                    + " first, with --keep-offsets, --to-earliest, --to-time or 'savepoint translate'.");
        }
    }

    private static boolean exists(TopicPartition partition, Map<String, TopicInfo> infos) {
        return partition.partition()
                < infos.getOrDefault(partition.topic(), TopicInfo.ABSENT).partitions();
    }

    private static Set<String> topicsOf(List<TopicPartition> partitions) {
        return partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet());
    }
}
