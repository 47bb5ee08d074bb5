package io.kafkasrc.serde;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates Kafka {@link Deserializer}s inside a Flink task, and tells Flink what they produce. */
public final class KafkaDeserializers {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaDeserializers.class);

    private KafkaDeserializers() {}

    /** An instance with a configuration of its own. As in Apache's connector, it is configured once. */
    public static <T> Deserializer<T> forValues(
            Class<? extends Deserializer<T>> type, Map<String, ?> config, InitializationContext context) {
        return create(type, context, deserializer -> {
            if (deserializer instanceof Configurable configurable) {
                configurable.configure(config);
            } else {
                deserializer.configure(config, false);
            }
        });
    }

    /** An instance that is configured as {@code KafkaConsumer} would do it, with config providers resolved. */
    static <T> Deserializer<T> ofConsumer(
            Class<? extends Deserializer<T>> type,
            Map<String, ?> properties,
            boolean isKey,
            InitializationContext context) {
        return create(type, context, deserializer -> {
            Map<String, Object> resolved = new AbstractConfig(new ConfigDef(), properties, false).originals();
            if (deserializer instanceof Configurable configurable) {
                configurable.configure(resolved);
            }
            deserializer.configure(resolved, isKey);
        });
    }

    /** The job's class loader is in context meanwhile, since plug-ins look classes up there. */
    private static <T> Deserializer<T> create(
            Class<? extends Deserializer<T>> type, InitializationContext context, Consumer<Deserializer<T>> configure) {
        try (var ignored =
                TemporaryClassLoaderContext.of(context.getUserCodeClassLoader().asClassLoader())) {
            Deserializer<T> deserializer = InstantiationUtil.instantiate(type);
            configure.accept(deserializer);
            return deserializer;
        }
    }

    /** The class that consumer properties name as the deserializer of keys, or of values. */
    @SuppressWarnings("unchecked") // What a named class produces cannot be checked.
    public static <T> Class<? extends Deserializer<T>> named(Map<String, ?> properties, boolean isKey) {
        String key = propertyName(isKey);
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

    /** The deserializer from bytes to other bytes that the properties name for keys, or for values, if they do. */
    static @Nullable NamedDeserializer<byte[]> rewriter(Map<String, Object> properties, boolean isKey) {
        if (!properties.containsKey(propertyName(isKey))) {
            return null;
        }
        Class<? extends Deserializer<byte[]>> type = named(properties, isKey);
        if (!givesBytes(type)) {
            // Properties are often shared with a plain consumer, and Apache's older releases overwrite these two.
            LOG.warn(
                    "The property '{}' is not used: {} does not give bytes, which the source's own deserializer needs.",
                    propertyName(isKey),
                    type.getName());
            return null;
        }
        return type.equals(ByteArrayDeserializer.class) ? null : new NamedDeserializer<>(properties, isKey);
    }

    private static boolean givesBytes(Class<? extends Deserializer<byte[]>> type) {
        return Arrays.stream(type.getMethods())
                .anyMatch(method -> method.getName().equals("deserialize") && method.getReturnType() == byte[].class);
    }

    private static String propertyName(boolean isKey) {
        return isKey ? ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG : ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG;
    }
}
