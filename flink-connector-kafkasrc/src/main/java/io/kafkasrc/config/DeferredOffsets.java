package io.kafkasrc.config;

import io.kafkasrc.api.OffsetsInitializer;
import java.util.Collection;
import java.util.Map;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** A start position that follows from client properties. {@link SettingsDraft} replaces it once they are known. */
@SuppressWarnings("deprecation") // See OffsetsInitializer.
public record DeferredOffsets(SerializableFunction<ClientSettings, OffsetsInitializer> choice)
        implements OffsetsInitializer {

    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
            Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
        throw new IllegalStateException("The start position was not chosen");
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
        throw new IllegalStateException("The start position was not chosen");
    }

    @Override
    public String toString() {
        return "where the client properties say";
    }
}
