package io.kafkasrc.enumerator;

import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.state.Split;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What one reader should have, and how much of that it has been told, across its failures. */
final class ReaderLink {
    /** Stands for the attempt number unless execution is speculative, when a reader can run several times at once. */
    static final int ONLY_ATTEMPT = -1;

    private final SplitEnumeratorContext<Split> context;
    private final int reader;
    private final Map<TopicPartition, Split> unsent = new LinkedHashMap<>();

    /** The attempts that have reported since the reader last failed. Nothing is sent before that. */
    private final Set<Integer> attempts = new TreeSet<>();

    /** Those that have been sent {@link #keep}. */
    private final Set<Integer> upToDate = new HashSet<>();

    private EnumeratorEvent.@Nullable Keep keep;
    private boolean complete;
    private boolean toldComplete;
    private boolean everServed;

    ReaderLink(SplitEnumeratorContext<Split> context, int reader) {
        this.context = context;
        this.reader = reader;
    }

    /** The reader has failed, and forgotten all that it was told since the last checkpoint. */
    void reset() {
        attempts.clear();
        upToDate.clear();
        toldComplete = false;
    }

    void reported(int attempt) {
        attempts.add(attempt);
        upToDate.remove(attempt);
    }

    boolean wasEverServed() {
        return everServed;
    }

    /** Sets what the reader should have. It is {@code complete} if no more splits will come. */
    void update(EnumeratorState state, EnumeratorEvent.Keep newKeep, boolean newComplete) {
        unsent.values().removeIf(split -> !state.isCurrent(split));
        if (!newKeep.equals(keep)) {
            keep = newKeep;
            upToDate.clear();
        }
        complete = newComplete;
    }

    void enqueue(Split split) {
        // A reader would hold a restored split back.
        boolean restored = split.origin() == Split.Origin.RESTORED;
        unsent.put(split.partition(), restored ? split.withOrigin(Split.Origin.ASSIGNED) : split);
    }

    Collection<Split> unsent() {
        return unsent.values();
    }

    /**
     * Checks that a restarted reader has what it should. Flink promises that; if it is ever not so, failing the job
     * makes the next enumerator place all splits anew, where going on would leave a partition unread.
     */
    void checkRestarted(List<Split> reported, EnumeratorState state, boolean mayHaveFinished) {
        if (keep == null) {
            return;
        }
        Set<TopicPartition> has = new HashSet<>(unsent.keySet());
        reported.stream().filter(state::isCurrent).forEach(split -> has.add(split.partition()));
        Set<TopicPartition> due = keep.generations().keySet();
        if (!due.containsAll(has) || (!mayHaveFinished && has.size() < due.size())) {
            throw new SourceException("Reader " + reader + " restarted with " + has + " where it had " + due
                    + ". The job restarts from its last checkpoint, so that nothing is lost.");
        }
    }

    /**
     * Sends a registered reader what it lacks: splits first, since {@link EnumeratorEvent.Keep} starts it.
     *
     * @param listening whether the reader is known not to have finished. An event to a task that is just finishing
     *     makes Flink fail it, so a reader that has all its splits hears no more unless it asks.
     */
    void flush(boolean listening) {
        if (keep == null || attempts.isEmpty() || (toldComplete && !listening)) {
            return;
        }
        everServed = true;
        if (!unsent.isEmpty()) {
            context.assignSplits(new SplitsAssignment<>(Map.of(reader, new ArrayList<>(unsent.values()))));
            unsent.clear();
        }
        for (int attempt : attempts) {
            if (upToDate.add(attempt)) {
                send(attempt, keep);
            }
        }
        if (complete && !toldComplete) {
            toldComplete = true;
            context.signalNoMoreSplits(reader);
        }
    }

    /** Sends an event to a registered reader, unless it has yet to report. */
    void broadcast(EnumeratorEvent event) {
        attempts.forEach(attempt -> send(attempt, event));
    }

    void send(int attempt, EnumeratorEvent event) {
        if (attempt == ONLY_ATTEMPT) {
            context.sendEventToSourceReader(reader, event);
        } else if (context.registeredReadersOfAttempts()
                .getOrDefault(reader, Map.of())
                .containsKey(attempt)) {
            context.sendEventToSourceReader(reader, attempt, event);
        }
    }
}
