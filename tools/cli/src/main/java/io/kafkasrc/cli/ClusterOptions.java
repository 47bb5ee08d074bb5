package io.kafkasrc.cli;

import io.kafkasrc.config.ClientFiles;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.table.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a user's own Kafka cluster: the connector's options of the same names. */
public class ClusterOptions {
    private static final String BOOTSTRAP_SERVERS = "bootstrap.servers";

    @Option(
            names = {"--bootstrap-servers", "--bootstrap-server"},
            order = 500,
            paramLabel = "HOST:PORT",
            description = "The brokers to ask first, separated by commas.")
    @Nullable
    String bootstrapServers;

    @Option(
            names = "--properties-file",
            order = 501,
            paramLabel = "FILE",
            description = "Kafka client properties, such as those for TLS and SASL.")
    @Nullable
    Path propertiesFile;

    @Option(
            names = "--property",
            order = 502,
            paramLabel = "NAME=VALUE",
            description = "One Kafka client property. It wins over the file.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = "--properties-dir",
            order = 503,
            paramLabel = "DIR",
            description = "A folder with one file for each property, such as a mounted secret. It wins over both.")
    @Nullable
    Path propertiesDir;

    @Option(
            names = "--properties-dir-keys",
            order = 504,
            split = "[,;]",
            splitSynopsisLabel = ",",
            paramLabel = "NAME",
            description = "The files of that folder to read. Default: all.")
    List<String> propertiesDirKeys = new ArrayList<>();

    @Option(names = "--jaas-file", order = 505, paramLabel = "FILE", description = "The SASL login.")
    @Nullable
    Path jaasFile;

    /** A second cluster, for a command that has options of its own for it. */
    public static ClusterOptions of(@Nullable String bootstrapServers, @Nullable Path propertiesFile) {
        ClusterOptions options = new ClusterOptions();
        options.bootstrapServers = bootstrapServers;
        options.propertiesFile = propertiesFile;
        return options;
    }

    /** Whether the user named a cluster. */
    public boolean isGiven() {
        return !tableOptions().isEmpty();
    }

    /** What the connector's clients are built from. */
    public ClientProperties client() {
        return client(Map.of());
    }

    /** The same, with more properties. */
    public ClientProperties client(Map<String, String> more) {
        if (!isGiven()) {
            throw new CommandException("This needs a cluster. Give --bootstrap-servers, or a file that names them.");
        }
        ClientFiles files = new ClientFiles(
                absolute(propertiesFile), absolute(propertiesDir), propertiesDirKeys, absolute(jaasFile));
        Map<String, String> all = givenProperties();
        all.putAll(more);
        return new ClientProperties(all, files, null);
    }

    /** The same, as options of a {@code kafkasrc} table. */
    public Map<String, String> tableOptions() {
        Map<String, String> options = new LinkedHashMap<>();
        givenProperties().forEach((name, value) -> options.put(Options.PROPERTIES_PREFIX + name, value));
        options.put(Options.PROPERTIES_FILE.key(), absolute(propertiesFile));
        options.put(Options.PROPERTIES_DIR.key(), absolute(propertiesDir));
        options.put(
                Options.PROPERTIES_DIR_KEYS.key(),
                propertiesDirKeys.isEmpty() ? null : String.join(";", propertiesDirKeys));
        options.put(Options.JAAS_FILE.key(), absolute(jaasFile));
        options.values().removeIf(Objects::isNull);
        return options;
    }

    private Map<String, String> givenProperties() {
        Map<String, String> given = new LinkedHashMap<>(properties);
        if (bootstrapServers != null) {
            given.put(BOOTSTRAP_SERVERS, bootstrapServers);
        }
        return given;
    }

    /** The connector would resolve a relative path against Flink's configuration directory. */
    private static @Nullable String absolute(@Nullable Path path) {
        return path == null ? null : path.toAbsolutePath().toString();
    }
}
