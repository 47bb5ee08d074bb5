package io.kafkasrc.plan;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Which reader has each partition, in the order of topics and partitions. It is nested by topic because the hash codes
 * of {@link TopicPartition} collide heavily for similar names.
 */
public final class Owners {
    /** The owner of a partition that has yet to be placed, or is not in the table. */
    public static final int NOBODY = -1;

    private final Map<String, Map<Integer, Integer>> byTopic = new TreeMap<>();

    /** Gives {@code partition} to {@code reader}. */
    public void put(TopicPartition partition, int reader) {
        byTopic.computeIfAbsent(partition.topic(), topic -> new TreeMap<>()).put(partition.partition(), reader);
    }

    /** The reader that has {@code partition}. */
    public int of(TopicPartition partition) {
        return byTopic.getOrDefault(partition.topic(), Map.of()).getOrDefault(partition.partition(), NOBODY);
    }

    /** Visits each partition with its reader. */
    public void forEach(ObjIntConsumer<TopicPartition> visitor) {
        byTopic.forEach((topic, readers) ->
                readers.forEach((partition, reader) -> visitor.accept(new TopicPartition(topic, partition), reader)));
    }

    /** For each topic, its readers by partition number. Changes write through. */
    Iterable<Map<Integer, Integer>> topics() {
        return byTopic.values();
    }
}
