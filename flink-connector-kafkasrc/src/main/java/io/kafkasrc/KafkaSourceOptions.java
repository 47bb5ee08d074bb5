package io.kafkasrc;

import io.kafkasrc.config.ClientSettings;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The connector's own keys among the Kafka properties, for {@link KafkaSourceBuilder#setProperty}. */
public final class KafkaSourceOptions {
    /** What the ids of the source's Kafka clients start with. */
    public static final ConfigOption<String> CLIENT_ID_PREFIX =
            ConfigOptions.key(ClientSettings.CLIENT_ID_PREFIX).stringType().noDefaultValue();

    /** How often to look for new topics and partitions; zero or less for never. */
    public static final ConfigOption<Long> PARTITION_DISCOVERY_INTERVAL_MS =
            ConfigOptions.key(ClientSettings.DISCOVERY_INTERVAL).longType().noDefaultValue();

    /** Whether the Kafka client's metrics are registered with Flink. */
    public static final ConfigOption<Boolean> REGISTER_KAFKA_CONSUMER_METRICS =
            ConfigOptions.key(ClientSettings.REGISTER_METRICS).booleanType().defaultValue(true);

    /** Whether a completed checkpoint commits its positions to the group, if there is one. */
    public static final ConfigOption<Boolean> COMMIT_OFFSETS_ON_CHECKPOINT =
            ConfigOptions.key(ClientSettings.COMMIT_ON_CHECKPOINT).booleanType().defaultValue(true);

    private KafkaSourceOptions() {}
}
