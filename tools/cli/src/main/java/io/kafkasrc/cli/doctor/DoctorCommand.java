package io.kafkasrc.cli.doctor;

import io.kafkasrc.cli.ClusterOptions;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.ReportingCommand;
import io.kafkasrc.cluster.Diagnosis;
import io.kafkasrc.cluster.Finding;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.ClientSettings;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kafkasrc doctor}. */
@Command(
        name = "doctor",
        description = {
            "Check each step from the address to a fetch, on every broker, and say what to change.",
            "",
            "Run it where Flink runs, with the job's properties. It writes nothing to the cluster, and exits with 3 if a"
                    + " step fails."
        },
        footer = {
            "  kafkasrc doctor --bootstrap-servers kafka:9092 --topic clicks",
            "  kafkasrc doctor --properties-file kafka.properties --topic clicks --group etl"
        })
public final class DoctorCommand extends ReportingCommand {
    @Option(
            names = "--topic",
            split = ReportingCommand.COMMAS,
            splitSynopsisLabel = ",",
            paramLabel = "NAME",
            description = "The topics to fetch from.")
    Set<String> topics = new TreeSet<>();

    @Option(
            names = "--group",
            paramLabel = "GROUP",
            description = "The consumer group. Default: the property group.id.")
    @Nullable
    String group;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Override
    protected Report run(Progress progress) {
        Checkup checkup = new Checkup(new ArrayList<>());
        ClientProperties client;
        ClientSettings settings;
        try {
            client = cluster.client(group == null ? Map.of() : Map.of("group.id", group));
            settings = client.load();
        } catch (IllegalArgumentException e) {
            checkup.add("settings", Checkup.Result.FAILED, String.valueOf(e.getMessage()));
            return checkup;
        }
        checkup.add("settings", Checkup.Result.OK, "The properties are valid.");
        for (Finding finding : Diagnosis.examine(settings)) {
            checkup.add(
                    finding.step().name().toLowerCase(Locale.ROOT),
                    finding.passed() ? Checkup.Result.OK : Checkup.Result.FAILED,
                    finding.message());
        }
        if (checkup.foundProblem()) {
            return checkup;
        }
        if (topics.isEmpty()) {
            checkup.add("fetch", Checkup.Result.SKIPPED, "Give --topic to check permissions and a fetch.");
            return checkup;
        }
        try (Connection kafka = new Connection(client)) {
            new ReadChecks(kafka, settings, checkup, progress).run(topics);
        }
        return checkup;
    }
}
