package io.kafkasrc.config;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** What a Kafka client is built from. Two are equal when a client built from one would serve for the other, which takes the same values and the same content in key stores, trust stores and keytabs. */
public final class ClientSettings {
    /** Connector keys that Apache's users pass among the Kafka properties. */
    public static final String CLIENT_ID_PREFIX = "client.id.prefix";

    public static final String COMMIT_ON_CHECKPOINT = "commit.offsets.on.checkpoint";
    public static final String DISCOVERY_INTERVAL = "partition.discovery.interval.ms";
    public static final String REGISTER_METRICS = "register.consumer.metrics";

    /** Where we differ from Kafka's defaults. Its 64 KB socket buffer is slow; -1 lets the system tune it. */
    private static final Map<String, Object> DEFAULTS = Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
            ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1");

    /** Apache's SQL jar moves kafka-clients under this package, so its users' settings name classes there. */
    static final String RELOCATION = "org.apache.flink.kafka.shaded.";

    private final Map<String, Object> values = new HashMap<>(DEFAULTS);
    private final Credentials credentials;

    /** Takes properties that have passed {@link PropertyRules}, and reads the key stores that they name. */
    ClientSettings(Map<String, Property> properties, boolean readStores) {
        properties.forEach((key, property) -> values.put(key, normalize(key, property.value())));
        credentials = Credentials.of(this, properties.get(SaslConfigs.SASL_JAAS_CONFIG), readStores);
        credentials.loginText().ifPresent(text -> values.put(SaslConfigs.SASL_JAAS_CONFIG, text));
    }

    /** Kafka takes these names in one letter case only, though no other could be meant. */
    static Object normalize(String key, Object value) {
        return switch (key) {
            case ConsumerConfig.ISOLATION_LEVEL_CONFIG, ConsumerConfig.AUTO_OFFSET_RESET_CONFIG ->
                value.toString().strip().toLowerCase(Locale.ROOT);
            case AdminClientConfig.SECURITY_PROTOCOL_CONFIG,
                    SaslConfigs.SASL_MECHANISM,
                    SslConfigs.SSL_KEYSTORE_TYPE_CONFIG,
                    SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG ->
                value.toString().strip().toUpperCase(Locale.ROOT);
            default -> value instanceof String text && text.contains(RELOCATION) ? text.replace(RELOCATION, "") : value;
        };
    }

    /** The value of {@code security.protocol}. */
    public String securityProtocol() {
        return get(AdminClientConfig.SECURITY_PROTOCOL_CONFIG).orElse("PLAINTEXT");
    }

    /** Whether connections are encrypted. */
    public boolean usesTls() {
        return securityProtocol().endsWith("SSL");
    }

    /** Whether clients log in through SASL. */
    public boolean usesSasl() {
        return securityProtocol().startsWith("SASL");
    }

    /** What {@code failure} and its root cause say, as a sentence with any of these settings' secrets blanked out. */
    public String explain(Throwable failure) {
        return new Secrets(values, credentials.login()).explain(failure);
    }

    /** {@code failure}, or a stand-in of the same kind if a broker or a plug-in has put a secret into it. */
    public Throwable withoutSecrets(Throwable failure) {
        return new Secrets(values, credentials.login()).removeFrom(failure);
    }

    /** One property as a truth value. */
    public boolean flag(String key, boolean otherwise) {
        return get(key).map(Boolean::parseBoolean).orElse(otherwise);
    }

    /** One property as trimmed text; a blank one counts as absent. */
    public Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key)).map(ClientSettings::text).filter(text -> !text.isEmpty());
    }

    static String text(Object value) {
        return value instanceof Collection<?> list
                ? list.stream().map(String::valueOf).collect(Collectors.joining(","))
                : value.toString().strip();
    }

    /** The value of {@code auto.offset.reset}. */
    @SuppressWarnings("deprecation") // See OffsetsInitializer.
    public Optional<OffsetResetStrategy> offsetReset() {
        return get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG).map(reset -> switch (reset) {
            case "earliest" -> OffsetResetStrategy.EARLIEST;
            case "latest" -> OffsetResetStrategy.LATEST;
            case "none" -> OffsetResetStrategy.NONE;
            default ->
                throw new IllegalArgumentException("'auto.offset.reset' must be earliest, latest or none, but is '"
                        + reset + "'. To start at a time, use OffsetsInitializer.timestamp or 'scan.startup.mode'.");
        });
    }

    /** The bootstrap list, for messages. */
    public String bootstrapServers() {
        return get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG).orElse("");
    }

    /** The consumer group for commits and group offsets. */
    public Optional<String> groupId() {
        return get(ConsumerConfig.GROUP_ID_CONFIG);
    }

    /** Whether aborted and open transactions are hidden. */
    public IsolationLevel isolation() {
        return IsolationLevel.valueOf(
                get(ConsumerConfig.ISOLATION_LEVEL_CONFIG).orElse("").toUpperCase(Locale.ROOT));
    }

    /** A copy of every property. */
    Map<String, Object> asMap() {
        return new HashMap<>(values);
    }

    /** The properties for a client that fetches, parsed and checked by Kafka. */
    public AbstractConfig forFetching(String role) {
        Map<String, Object> properties = named(role);
        properties.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        properties.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        // Kafka logs each failed connection, so its one-second ceiling would flood the log in an outage.
        properties.putIfAbsent(ConsumerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, "4000");
        return new AbstractConfig(ConsumerConfig.configDef(), properties, false);
    }

    /** The properties for an {@code Admin} client. */
    public Map<String, Object> forAdmin(String role) {
        return without(named(role), AdminClientConfig.configNames());
    }

    /** The properties for a producer. */
    public Map<String, Object> forProducer(String role) {
        return without(named(role), ProducerConfig.configNames());
    }

    private Map<String, Object> named(String role) {
        String prefix = get(CLIENT_ID_PREFIX)
                .or(() -> get(ConsumerConfig.CLIENT_ID_CONFIG))
                .or(this::groupId)
                .orElse("kafkasrc");
        Map<String, Object> properties = asMap();
        // Clients register in JMX by id, and sources in one JVM may share a prefix but not a class loader.
        String unique = Long.toString(ThreadLocalRandom.current().nextLong(1L << 40), Character.MAX_RADIX);
        properties.put(ConsumerConfig.CLIENT_ID_CONFIG, prefix + "-" + role + "-" + unique);
        // Kafka shares one login among all clients with the same JAAS text, even after a keytab or secret has changed.
        credentials
                .loginText()
                .ifPresent(
                        text -> properties.put(SaslConfigs.SASL_JAAS_CONFIG, text + " /* " + loginVersion() + " */"));
        return properties;
    }

    private int loginVersion() {
        Map<String, Object> sasl = asMap();
        sasl.keySet().removeIf(key -> !key.startsWith("sasl.") && PropertyNames.isKnown(key));
        return Objects.hash(sasl, credentials.digests());
    }

    /** Drops the consumer's own keys, which another kind of client would warn about. Plug-ins' keys stay. */
    private static Map<String, Object> without(Map<String, Object> properties, Set<String> understood) {
        properties
                .keySet()
                .removeAll(Set.of(CLIENT_ID_PREFIX, COMMIT_ON_CHECKPOINT, DISCOVERY_INTERVAL, REGISTER_METRICS));
        Set<String> consumerKeys = ConsumerConfig.configNames();
        properties.keySet().removeIf(key -> consumerKeys.contains(key) && !understood.contains(key));
        return properties;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ClientSettings that
                && values.equals(that.values)
                && credentials.digests().equals(that.credentials.digests());
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return bootstrapServers();
    }
}
