package io.kafkasrc.config;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.util.function.SerializableSupplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka client properties of one source, as the user gave them. This value travels in the job graph, so it holds
 * the paths of files and the variables of config providers, never what they stand for.
 */
public final class ClientProperties implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<String, Object> given;
    private final ClientFiles files;
    private final @Nullable SerializableSupplier<String> rackSupplier;

    /** Only for messages, which should name the brokers that were really asked. */
    private transient volatile @Nullable String loadedServers;

    /** Properties without files. */
    public ClientProperties(Map<String, ?> given, @Nullable SerializableSupplier<String> rackSupplier) {
        this(given, ClientFiles.NONE, rackSupplier);
    }

    /**
     * Wraps properties whose values are serializable. Reads no file.
     *
     * @throws IllegalArgumentException naming a property that is malformed, cannot work here, or is mistyped
     */
    public ClientProperties(
            Map<String, ?> given, ClientFiles files, @Nullable SerializableSupplier<String> rackSupplier) {
        this.given = Map.copyOf(given);
        this.files = files;
        this.rackSupplier = rackSupplier;
        PropertyRules.check(ClientFiles.NONE.merge(this.given));
    }

    /**
     * Works out the settings on the machine where a client is about to run. Call it again to see changes.
     *
     * @throws IllegalArgumentException naming a file that cannot be read or a property that is wrong
     */
    public ClientSettings load() {
        Map<String, Property> properties = ConfigProviders.resolve(files.merge(given));
        PropertyRules.check(properties);
        ClientSettings settings = new ClientSettings(properties, true);
        SettingsRules.checkAddresses(settings.bootstrapServers());
        loadedServers = settings.bootstrapServers();
        return settings;
    }

    /** The settings, if they depend on no file and no config provider. Key stores are not looked for. */
    Optional<ClientSettings> withoutFiles() {
        return files.any() || given.values().stream().anyMatch(ConfigProviders::hasVariable)
                ? Optional.empty()
                : Optional.of(new ClientSettings(ClientFiles.NONE.merge(given), false));
    }

    /** The bootstrap list as far as this machine can tell, which need not have the files. Asks no config provider. */
    public Optional<String> knownServers() {
        try {
            return servers(files.merge(given));
        } catch (IllegalArgumentException e) {
            return servers(ClientFiles.NONE.merge(given));
        }
    }

    private static Optional<String> servers(Map<String, Property> properties) {
        return Optional.ofNullable(properties.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG))
                .map(property -> ClientSettings.text(property.value()))
                .filter(servers -> !servers.contains("@"));
    }

    /** The names that were given directly and are not Kafka's own, which only a plug-in can make use of. */
    List<String> foreignNames() {
        return given.keySet().stream()
                .filter(name -> !PropertyNames.isKnown(name) && !name.startsWith(ConfigProviders.NAMES))
                .sorted()
                .toList();
    }

    /** The rack of the machine that this runs on, if the user said how to find it. */
    public Optional<String> suppliedRack() {
        return Optional.ofNullable(rackSupplier).map(Supplier::get).filter(rack -> !rack.isBlank());
    }

    /** Says where the brokers are. */
    @Override
    public String toString() {
        return Optional.ofNullable(loadedServers)
                .or(() -> servers(ClientFiles.NONE.merge(given)))
                .orElse("the brokers named in " + files);
    }
}
