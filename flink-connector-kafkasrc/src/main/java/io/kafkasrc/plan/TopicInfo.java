package io.kafkasrc.plan;

import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster says of one topic.
 *
 * @param id null if the broker is too old to have topic ids
 * @param partitions how many it has; zero if it does not exist
 * @param leaderless the numbers of the partitions that have no leader
 */
public record TopicInfo(@Nullable UUID id, int partitions, Set<Integer> leaderless) {

    /** The answer for a topic that does not exist. */
    public static final TopicInfo ABSENT = new TopicInfo(null, 0, Set.of());

    /** Whether {@code other} has the same id and size, whoever leads its partitions. */
    public boolean isSameTopicAs(TopicInfo other) {
        return Objects.equals(id, other.id) && partitions == other.partitions;
    }

    /** Whether there is such a topic. */
    public boolean exists() {
        return partitions > 0;
    }
}
