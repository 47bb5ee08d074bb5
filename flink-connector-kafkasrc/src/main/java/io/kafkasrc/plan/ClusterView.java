package io.kafkasrc.plan;

import io.kafkasrc.state.Fingerprint;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * What a cluster said at one time. Answers that contradict the state (a topic is gone, has another id or has shrunk)
 * are in here only if every broker gave them, so they can be acted on.
 *
 * @param topics the topics that there is an answer for
 * @param complete whether every question about topics was answered
 * @param chosen what a custom subscriber returned
 * @param visible the names of other topics, to suggest when one is missing
 * @param samples the first record, if any, at or after each offset that {@link Verdict#offsetsToSample} asked for
 */
public record ClusterView(
        Map<String, TopicInfo> topics,
        boolean complete,
        Set<TopicPartition> chosen,
        Set<String> visible,
        Map<TopicPartition, Optional<Fingerprint>> samples) {

    /** The view of a cluster that was not asked, or did not answer. */
    public static final ClusterView SILENT = new ClusterView(Map.of(), false, Set.of(), Set.of(), Map.of());
}
