package io.kafkasrc.cli.savepoint;

import io.kafkasrc.cli.ClusterOptions;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.state.Fingerprint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kafkasrc savepoint translate}. */
@Command(
        name = "translate",
        description = {
            "Write a copy of a savepoint that goes on in another cluster, where the same records have other offsets.",
            "",
            "It finds the last record read in each partition again, by its timestamp and fingerprint. Where it cannot,"
                    + " it goes back far enough to miss nothing, and says how much may be read twice."
        },
        footer = {
            "  kafkasrc savepoint translate savepoint-1a2b3c translated \\",
            "    --bootstrap-servers new-kafka:9092 --rename clicks=eu.clicks"
        })
final class TranslateCommand extends EditingCommand {
    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Mixin
    Translation.Options options = new Translation.Options();

    @Option(names = "--rename", paramLabel = "OLD=NEW", description = "A topic's name in the new cluster.")
    Map<String, String> newNames = new LinkedHashMap<>();

    @Option(
            names = "--old-bootstrap-servers",
            order = 600,
            paramLabel = "HOST:PORT",
            description =
                    "The cluster that the job has read so far. Needed for Apache's state, which has no fingerprints.")
    @Nullable
    String oldServers;

    @Option(names = "--old-properties-file", order = 601, paramLabel = "FILE", description = "Its client properties.")
    @Nullable
    Path oldProperties;

    @Override
    void edit(List<SavedSource> sources, Edit edit, Progress progress) throws IOException {
        if (options.searchLimit < 1) {
            throw usageError("--search-limit must be at least 1.");
        }
        for (String topic : newNames.keySet()) {
            if (sources.stream().noneMatch(source -> source.topics().containsKey(topic))) {
                throw new CommandException("--rename names '" + topic + "', which the savepoint has no offsets for.");
            }
        }
        ClusterOptions oldCluster = ClusterOptions.of(oldServers, oldProperties);
        try (Connection copy = new Connection(cluster.client());
                Connection old = oldCluster.isGiven() ? new Connection(oldCluster.client()) : null) {
            for (SavedSource source : sources) {
                Map<TopicPartition, Fingerprint> anchors = new HashMap<>();
                LastRecords.of(source, old)
                        .forEach((partition, last) -> anchors.put(
                                new TopicPartition(
                                        newNames.getOrDefault(partition.topic(), partition.topic()),
                                        partition.partition()),
                                last));
                rename(source);
                new Translation(source, anchors, options, edit).run(copy, progress);
                edit.save(source);
            }
        }
    }

    private void rename(SavedSource source) {
        Set<String> before = Set.copyOf(source.topics().keySet());
        newNames.forEach((topic, newName) -> {
            if (before.contains(topic) && !topic.equals(newName)) {
                if (before.contains(newName) || source.topics().containsKey(newName)) {
                    throw new CommandException(
                            "Cannot rename '" + topic + "': the source already reads '" + newName + "'.");
                }
                source.rename(topic, newName);
            }
        });
    }
}
