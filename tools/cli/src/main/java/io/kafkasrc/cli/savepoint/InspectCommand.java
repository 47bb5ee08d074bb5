package io.kafkasrc.cli.savepoint;

import io.kafkasrc.cli.ClusterOptions;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.ReportingCommand;
import io.kafkasrc.cli.sources.SavedSources;
import io.kafkasrc.cli.storage.Savepoint;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code kafkasrc savepoint inspect}. */
@Command(
        name = "inspect",
        description = {
            "List the Kafka sources of a savepoint, with their partitions and offsets.",
            "",
            "With a cluster, it adds the lag and what a restore by kafkasrc would do, and exits with 3 if that would fail."
        },
        footer = {
            "  kafkasrc savepoint inspect savepoint-1a2b3c",
            "  kafkasrc savepoint inspect savepoint-1a2b3c --bootstrap-servers kafka:9092"
        })
final class InspectCommand extends ReportingCommand {
    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Mixin
    JobOptions job = new JobOptions();

    @Override
    protected Report run(Progress progress) throws IOException {
        if (!job.topics.isEmpty() && job.pattern != null) {
            throw usageError("Give --topic or --topic-pattern, not both.");
        }
        Savepoint savepoint = input.read();
        SavedSources sources = SavedSources.of(savepoint);
        try (Connection kafka = cluster.isGiven() ? new Connection(cluster.client()) : null) {
            return new Inspection(
                    savepoint.directory().toString(),
                    savepoint.metadata().getCheckpointId(),
                    savepoint.version(),
                    savepoint.operators().size(),
                    sources.select(input.source).stream()
                            .map(source -> Inspection.Source.of(
                                    source, kafka == null ? null : Forecast.of(source, job, kafka)))
                            .toList(),
                    sources.others().keySet());
        }
    }
}
