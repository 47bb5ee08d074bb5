package io.kafkasrc.cluster;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * The outcome of one question about many topics or partitions. For a key in neither map, the answer was "none".
 *
 * @param failures why there is no answer for these keys
 */
public record Answers<K, V>(Map<K, V> values, Map<K, ClusterException> failures) {

    /** No answer for any of {@code keys}. */
    public static <K, V> Answers<K, V> failed(Collection<K> keys, ClusterException failure) {
        Map<K, ClusterException> failures = new HashMap<>();
        keys.forEach(key -> failures.put(key, failure));
        return new Answers<>(Map.of(), failures);
    }
}
