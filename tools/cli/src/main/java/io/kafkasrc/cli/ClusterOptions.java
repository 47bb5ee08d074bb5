package io.kafkasrc.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a user's own Kafka cluster. */
public class ClusterOptions {
    @Option(
            names = "--bootstrap-servers",
            required = true,
            paramLabel = "HOST:PORT",
            description = "The brokers to ask first, separated by commas.")
    String bootstrapServers = "";

    @Option(
            names = "--properties-file",
            paramLabel = "FILE",
            description = "Kafka client properties, such as those for TLS and SASL.")
    @Nullable
    Path propertiesFile;

    @Option(
            names = "--property",
            paramLabel = "NAME=VALUE",
            description = "One Kafka client property. It wins over the file.")
    Map<String, String> properties = new LinkedHashMap<>();

    /** The same, as options of a {@code kafkasrc} table. */
    public Map<String, String> tableOptions() {
        Map<String, String> options = new LinkedHashMap<>();
        properties.forEach((name, value) -> options.put("properties." + name, value));
        options.put("properties.bootstrap.servers", bootstrapServers);
        if (propertiesFile != null) {
            // The connector would resolve a relative path against Flink's configuration directory.
            options.put("properties-file", propertiesFile.toAbsolutePath().toString());
        }
        return options;
    }
}
