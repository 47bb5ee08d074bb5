package io.kafkasrc.cli.doctor;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Log;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cluster.ClusterException;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.fetch.RecordSampler;
import io.kafkasrc.plan.Note;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.Gap;
import io.kafkasrc.state.SourceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/** The steps after a login: each topic, its permissions, a fetch from every leader, and the consumer group. */
record ReadChecks(Connection kafka, ClientSettings settings, Checkup checkup, Progress progress) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    void run(Set<String> topics) {
        List<String> readable = topics.stream()
                .filter(topic -> check("topic", () -> topic(topic)))
                .toList();
        Map<Integer, List<TopicPartition>> byLeader = new TreeMap<>();
        if (readable.isEmpty() || !check("leaders", () -> findLeaders(readable, byLeader))) {
            return;
        }
        byLeader.forEach((broker, partitions) -> check("fetch", () -> fetch(broker, partitions)));
        settings.groupId()
                .ifPresent(group -> check(
                        "group",
                        () -> group(
                                group,
                                byLeader.values().stream().flatMap(List::stream).toList())));
    }

    /** Notes what {@code step} returns as a success, or what it throws as a failure. */
    private boolean check(String name, Supplier<String> step) {
        progress.update(() -> "Checking: " + name + ".");
        try {
            checkup.add(name, Checkup.Result.OK, step.get());
            return true;
        } catch (ClusterException e) {
            checkup.add(name, Checkup.Result.FAILED, kafka.cluster().diagnose(e));
        } catch (CommandException | SourceException e) {
            checkup.add(name, Checkup.Result.FAILED, String.valueOf(e.getMessage()));
        }
        return false;
    }

    private String topic(String topic) {
        TopicInfo info = requireNonNull(kafka.existing(List.of(topic)).get(topic));
        kafka.requireNone(kafka.cluster().missingPermissions(List.of(topic)));
        if (!info.leaderless().isEmpty()) {
            throw new CommandException("No broker leads " + Note.partitions(topic, info.leaderless())
                    + ". Start a broker that has a replica; until then, a job waits for it and holds event time back.");
        }
        return "'" + topic + "' may be read. Partitions: " + info.partitions() + ".";
    }

    private String findLeaders(List<String> topics, Map<Integer, List<TopicPartition>> byLeader) {
        try (Admin admin = Admin.create(settings.forAdmin("doctor"))) {
            admin.describeTopics(topics, new DescribeTopicsOptions().timeoutMs((int) TIMEOUT.toMillis()))
                    .allTopicNames()
                    .get()
                    .forEach((topic, description) -> description
                            .partitions()
                            .forEach(partition -> byLeader.computeIfAbsent(
                                            Objects.requireNonNullElse(partition.leader(), Node.noNode())
                                                    .id(),
                                            id -> new ArrayList<>())
                                    .add(new TopicPartition(topic, partition.partition()))));
            return "The partitions are led by brokers " + byLeader.keySet() + ".";
        } catch (ExecutionException e) {
            throw new ClusterException("The leaders could not be looked up.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("Interrupted.", e);
        }
    }

    /** Goes through the connector's own fetch path, so it also tries the codec. */
    private String fetch(int broker, List<TopicPartition> partitions) {
        Map<TopicPartition, Long> from = new HashMap<>();
        kafka.logs(partitions).forEach((partition, log) -> from.put(partition, log.start()));
        LongAdder records = new LongAdder();
        Set<TopicPartition> silent = new HashSet<>(partitions);
        silent.removeAll(RecordSampler.read(kafka.client(), from, 1, TIMEOUT, record -> records.increment()));
        if (!silent.isEmpty()) {
            throw new CommandException("Broker " + broker + " sent nothing for " + silent + " within "
                    + TIMEOUT.toSeconds() + " s. Check its log, this client's quota, and any proxy in between.");
        }
        return "Broker " + broker + " served every partition that it leads (" + partitions.size() + "); " + records
                + " had records.";
    }

    private String group(String group, List<TopicPartition> partitions) {
        Map<TopicPartition, Long> commits = kafka.complete(kafka.cluster().committed(partitions));
        long lag = 0;
        for (Map.Entry<TopicPartition, Log> log : kafka.logs(commits.keySet()).entrySet()) {
            long commit = requireNonNull(commits.get(log.getKey()));
            Optional<Gap> gap = log.getValue().gapAt(log.getKey(), commit);
            if (gap.isPresent()) {
                throw new CommandException("A start at the commits of group '" + group + "' would fail. "
                        + gap.get().describe() + " Reset the group's offsets, or choose another start.");
            }
            lag += Math.max(0, log.getValue().end() - commit);
        }
        return "Group '" + group + "' has commits for " + commits.size() + " of " + partitions.size()
                + " partitions, with a lag of " + lag + ".";
    }
}
