package io.kafkasrc.plan;

import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/** One thing that a reconciliation did or found, in words for the user. */
public record Note(Level level, String text) {

    /** How much a note matters, least first. */
    public enum Level {
        /** An ordinary change. */
        CHANGE,
        /** Something that the source is waiting for. The note recurs until the wait is over. */
        WAITING,
        /** A change that the user should know of. */
        WARNING,
        /** The source must not go on. */
        FAILURE
    }

    /** Names partitions briefly: "partitions 0-3, 7 of 'clicks'". */
    public static String partitions(String topic, Collection<Integer> numbers) {
        List<Integer> sorted = numbers.stream().sorted().toList();
        StringJoiner ranges = new StringJoiner(", ");
        int first = 0;
        for (int next = 1; next <= sorted.size(); next++) {
            if (next == sorted.size() || sorted.get(next) != sorted.get(next - 1) + 1) {
                ranges.add(sorted.get(first) + (next - first > 1 ? "-" + sorted.get(next - 1) : ""));
                first = next;
            }
        }
        return (sorted.size() == 1 ? "partition " : "partitions ") + ranges + " of '" + topic + "'";
    }

    @Override
    public String toString() {
        return text;
    }
}
