package io.kafkasrc.state;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The part of the subscription whose partitions have all been found once. A partition that turns up inside it is new,
 * and is read from its first record. One outside it was asked for by the user, and starts at the configured position.
 *
 * @param topics whole topics
 * @param partitions single partitions
 * @param pattern a regular expression for more whole topics, or null
 * @param patternFlags as for {@link Pattern#compile(String, int)}
 * @param closed whether the source had a stop, so that partitions that turn up later are no part of the read
 */
public record Coverage(
        Set<String> topics,
        Set<TopicPartition> partitions,
        @Nullable String pattern,
        int patternFlags,
        boolean closed) {

    /** Of a source that has not reached its cluster yet. */
    public static final Coverage NOTHING = new Coverage(Set.of(), Set.of(), null, 0, false);

    /** Where the subscription is unknown, so that every partition not in state counts as new. */
    public static final Coverage EVERYTHING = new Coverage(Set.of(), Set.of(), ".*", 0, false);

    /** Copies the sets. */
    public Coverage {
        topics = Collections.unmodifiableSet(new TreeSet<>(topics));
        partitions = Collections.unmodifiableSet(new HashSet<>(partitions));
    }

    /** Whether this is like {@link #NOTHING}. Linking a record's {@code equals} would delay a job's start. */
    public boolean isNothing() {
        return topics.isEmpty() && partitions.isEmpty() && pattern == null && !closed;
    }

    /** Tests whether a partition is covered. */
    public Predicate<TopicPartition> matcher() {
        Predicate<String> matches = pattern == null
                ? topic -> false
                : Pattern.compile(pattern, patternFlags).asMatchPredicate();
        return partition ->
                topics.contains(partition.topic()) || partitions.contains(partition) || matches.test(partition.topic());
    }

    /** This coverage, open or closed. */
    public Coverage withClosed(boolean newClosed) {
        return new Coverage(topics, partitions, pattern, patternFlags, newClosed);
    }
}
