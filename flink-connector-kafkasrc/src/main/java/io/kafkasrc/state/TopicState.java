package io.kafkasrc.state;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the enumerator knows of one topic.
 *
 * @param id the id that its splits are read under, whatever id they carry; null if they are read by name
 * @param dormant whether the topic was deleted. Its splits are kept in case it returns.
 * @param generations the current generation of each split, by partition number
 */
public record TopicState(@Nullable UUID id, boolean dormant, Map<Integer, Integer> generations) {

    /** Copies the map, into the order of partitions. */
    public TopicState {
        generations = Collections.unmodifiableMap(new TreeMap<>(generations));
    }

    /** Whether a topic with {@code otherId} is known not to be this one. Without an id, only a deletion shows it. */
    public boolean isReplacedBy(@Nullable UUID otherId) {
        return id == null ? dormant : !id.equals(otherId);
    }

    /** Whether each of a topic's first {@code partitions} has a split. */
    public boolean hasAllOf(int partitions) {
        return generations.keySet().stream()
                        .filter(number -> number < partitions)
                        .count()
                == partitions;
    }

    /** This topic with other splits. */
    public TopicState withGenerations(Map<Integer, Integer> newGenerations) {
        return new TopicState(id, dormant, newGenerations);
    }
}
