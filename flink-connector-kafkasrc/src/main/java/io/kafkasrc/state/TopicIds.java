package io.kafkasrc.state;

import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Converts Kafka's topic ids, which are not serializable and use zero for "unknown". */
public final class TopicIds {
    private TopicIds() {}

    /** Our form of {@code id}, or null if the broker gave none. */
    public static @Nullable UUID fromKafka(@Nullable Uuid id) {
        return id == null || id.equals(Uuid.ZERO_UUID)
                ? null
                : new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    /** Kafka's form of {@code id}, which also prints as Kafka's tools do. */
    public static Uuid toKafka(@Nullable UUID id) {
        return id == null ? Uuid.ZERO_UUID : new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }
}
