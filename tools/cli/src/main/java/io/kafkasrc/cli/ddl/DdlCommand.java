package io.kafkasrc.cli.ddl;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.cli.ClusterOptions;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.ReportingCommand;
import io.kafkasrc.config.PropertyNames;
import io.kafkasrc.table.options.Options;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kafkasrc ddl}. */
@Command(
        name = "ddl",
        description = {
            "Print a CREATE TABLE statement that reads a topic.",
            "",
            "The columns come from a sample of the oldest and the newest records, or from their schema in a registry."
        },
        footer = {
            "  kafkasrc ddl clicks --bootstrap-servers kafka:9092",
            "  kafkasrc ddl orders --bootstrap-servers kafka:9092 \\",
            "    --schema-registry http://registry:8081"
        })
public final class DdlCommand extends ReportingCommand {
    /** So that a partition's last few offsets, which may be transaction markers, are never all that is looked at. */
    private static final int MIN_RECORDS_PER_END = 5;

    @Parameters(paramLabel = "TOPIC", description = "The topic to sample.")
    String topic = "";

    @Option(names = "--table", paramLabel = "NAME", description = "The table's name. Default: the topic's.")
    @Nullable
    String table;

    @Option(
            names = "--sample",
            paramLabel = "RECORDS",
            description = "About how many to look at. Default: ${DEFAULT-VALUE}.")
    int sample = 2000;

    @Option(names = "--json-values", description = "Take the values for JSON even if some are not.")
    boolean jsonValues;

    @Option(names = "--schema-registry", paramLabel = "URL", description = "The registry of an Avro topic.")
    @Nullable
    URI registryUrl;

    @Option(
            names = "--schema-registry-login",
            paramLabel = "FILE",
            description = "A file that holds user:password for it.")
    @Nullable
    Path registryLogin;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Override
    protected Report run(Progress progress) {
        if (sample < 1) {
            throw usageError("--sample must be at least 1.");
        }
        SchemaRegistry registry = registry();
        Payloads keys = new Payloads("key");
        Payloads values = new Payloads("value");
        try (Connection kafka = new Connection(cluster.client())) {
            sample(kafka, record -> {
                keys.add(record.key());
                values.add(record.value());
                progress.update(() -> "Sampling partition " + record.partition() + ".");
            });
        }
        if (values.isEmpty()) {
            throw new CommandException("Topic '" + topic + "' has no record with a value to learn its columns from.");
        }
        List<String> notes = new ArrayList<>();
        Layout value = values.layout(registry, jsonValues, notes::add);
        Layout key = keys.isEmpty() ? null : keys.layout(registry, false, notes::add);
        // The option 'key.fields' is a list with a syntax of its own, and a key cannot be a changelog.
        if (key != null
                && (key.format().equals("debezium-json")
                        || !key.columns().keySet().stream().allMatch(name -> name.matches("[\\w.-]+")))) {
            key = keys.raw();
        }
        if (registryLogin != null) {
            notes.add(
                    "Add the registry's login: the format's options 'basic-auth.credentials-source' and 'basic-auth.user-info'.");
        }
        return CreateTable.of(table == null ? topic : table, sourceOptions(notes), key, value, notes);
    }

    private @Nullable SchemaRegistry registry() {
        if (registryUrl == null) {
            return null;
        }
        if (registryUrl.getUserInfo() != null
                || registryUrl.getHost() == null
                || !String.valueOf(registryUrl.getScheme()).matches("https?")) {
            throw usageError("--schema-registry takes a URL such as http://registry:8081, without a password."
                    + " Give that in a file, with --schema-registry-login.");
        }
        return new SchemaRegistry(registryUrl, registryLogin);
    }

    /** A table starts at the oldest records, and the newest have the fields that were added since. */
    private void sample(Connection kafka, Consumer<RecordView> action) {
        int partitions =
                requireNonNull(kafka.existing(List.of(topic)).get(topic)).partitions();
        int count = Math.max(MIN_RECORDS_PER_END, sample / 2 / partitions);
        Map<TopicPartition, Long> oldest = new HashMap<>();
        Map<TopicPartition, Long> newest = new HashMap<>();
        kafka.logs(IntStream.range(0, partitions)
                        .mapToObj(number -> new TopicPartition(topic, number))
                        .toList())
                .forEach((partition, log) -> {
                    if (log.end() > log.start()) {
                        oldest.put(partition, log.start());
                    }
                    if (log.end() > log.start() + count) {
                        newest.put(partition, Math.max(log.start() + count, log.end() - count));
                    }
                });
        kafka.read(oldest, count, action);
        kafka.read(newest, count, action);
    }

    /** A statement ends up in catalogs and logs, so a property that may be a secret stays out of it. */
    private Map<String, String> sourceOptions(List<String> notes) {
        Map<String, String> options = new LinkedHashMap<>();
        options.put("connector", "kafkasrc");
        options.put("topic", topic);
        cluster.tableOptions().forEach((option, value) -> {
            if (option.startsWith(Options.PROPERTIES_PREFIX)
                    && PropertyNames.maybeSecret(option.substring(Options.PROPERTIES_PREFIX.length()))) {
                notes.add("'" + option + "' may be a secret and was left out. Give it through 'properties-file'.");
            } else {
                options.put(option, value);
            }
        });
        options.put("scan.startup.mode", "earliest-offset");
        return options;
    }
}
