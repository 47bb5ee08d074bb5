package io.kafkasrc.config;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.util.function.SerializableSupplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/** The Kafka client properties of one source, as the user gave them. This value travels in the job graph. */
public final class ClientProperties implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<String, Object> given;
    private final @Nullable SerializableSupplier<String> rackSupplier;

    /** Wraps properties whose values are serializable. */
    public ClientProperties(Map<String, ?> given, @Nullable SerializableSupplier<String> rackSupplier) {
        this.given = Map.copyOf(given);
        this.rackSupplier = rackSupplier;
    }

    /** Works out the settings on the machine where a client is about to run. Call it again to see changes. */
    public ClientSettings load() {
        return new ClientSettings(given);
    }

    /** The rack of the machine that this runs on, if the user said how to find it. */
    public Optional<String> suppliedRack() {
        return Optional.ofNullable(rackSupplier).map(Supplier::get).filter(rack -> !rack.isBlank());
    }

    @Override
    public String toString() {
        return String.valueOf(given.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG));
    }
}
