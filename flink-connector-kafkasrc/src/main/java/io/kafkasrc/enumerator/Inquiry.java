package io.kafkasrc.enumerator;

import io.kafkasrc.plan.Holdings;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Split;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the positions of running splits, for a decision about topics that were deleted or replaced. */
final class Inquiry {
    private final Map<Integer, List<Split>> answers = new HashMap<>();
    private final Set<Integer> asked = new HashSet<>();
    private Set<String> topics = Set.of();
    private Set<Integer> witnesses = Set.of();

    /** Sets what must be known and from whom, and returns the readers that have yet to be asked. */
    List<Integer> open(Set<String> newTopics, Set<Integer> newWitnesses) {
        if (!newTopics.equals(topics)) {
            close();
        }
        topics = newTopics;
        witnesses = newWitnesses;
        return witnesses.stream().sorted().filter(asked::add).toList();
    }

    /** Takes a reader's report, and says whether all are in. */
    boolean answer(int reader, List<Split> splits) {
        if (asked.contains(reader)) {
            answers.put(reader, splits);
        }
        return isComplete();
    }

    /** The answers if all are in, which ends the inquiry. */
    Holdings conclude(EnumeratorState state) {
        if (!isComplete()) {
            return Holdings.UNKNOWN;
        }
        Holdings holdings = Holdings.running(
                state, topics, answers.values().stream().flatMap(List::stream).toList());
        close();
        return holdings;
    }

    private boolean isComplete() {
        return !witnesses.isEmpty() && answers.keySet().containsAll(witnesses);
    }

    private void close() {
        answers.clear();
        asked.clear();
        topics = Set.of();
        witnesses = Set.of();
    }
}
