package io.kafkasrc.serde;

import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Creates Kafka {@link Deserializer}s inside a Flink task, and tells Flink what they produce. */
public final class KafkaDeserializers {
    private KafkaDeserializers() {}

    /** A configured instance, made with the job's class loader in context since plug-ins look classes up there. */
    public static <T> Deserializer<T> create(
            Class<? extends Deserializer<T>> type,
            Map<String, ?> config,
            boolean isKey,
            InitializationContext context) {
        try (var ignored =
                TemporaryClassLoaderContext.of(context.getUserCodeClassLoader().asClassLoader())) {
            Deserializer<T> deserializer = InstantiationUtil.instantiate(type);
            if (deserializer instanceof Configurable configurable) {
                configurable.configure(config);
            } else {
                deserializer.configure(config, isKey);
            }
            return deserializer;
        }
    }

    /** The class that consumer properties name as the deserializer of keys, or of values. */
    @SuppressWarnings("unchecked") // What a named class produces cannot be checked.
    public static <T> Class<? extends Deserializer<T>> named(Map<String, ?> properties, boolean isKey) {
        String key =
                isKey ? ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG : ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG;
        try {
            if (ConfigDef.parseType(key, properties.get(key), ConfigDef.Type.CLASS) instanceof Class<?> type
                    && Deserializer.class.isAssignableFrom(type)) {
                return (Class<? extends Deserializer<T>>) type;
            }
        } catch (ConfigException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        throw new IllegalArgumentException("The property '" + key + "' must name a Kafka Deserializer, such as "
                + StringDeserializer.class.getName() + ", but is " + properties.get(key) + ".");
    }

    /** The Flink type of what {@code type} deserializes. */
    public static <T> TypeInformation<T> producedType(Class<? extends Deserializer<T>> type) {
        return TypeExtractor.createTypeInfo(Deserializer.class, type, 0, null, null);
    }
}
