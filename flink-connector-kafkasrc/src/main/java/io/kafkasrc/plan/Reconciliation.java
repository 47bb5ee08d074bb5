package io.kafkasrc.plan;

import io.kafkasrc.state.EnumeratorState;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How a source's state changes to fit its settings and its cluster.
 *
 * @param state the state from now on, unless a note is a failure. Its unassigned splits are those to hand out.
 * @param notes what changed, and what is wrong
 * @param needPositions topics that were left as they were, because the decision takes their splits' positions
 * @param settled whether nothing is left to wait for or to ask again
 */
public record Reconciliation(EnumeratorState state, List<Note> notes, Set<String> needPositions, boolean settled) {

    /** The notes of one level. */
    public List<Note> notes(Note.Level level) {
        return notes.stream().filter(note -> note.level() == level).toList();
    }

    @Override
    public String toString() {
        return notes.isEmpty()
                ? "Nothing changes."
                : notes.stream().map(note -> note.level() + ": " + note).collect(Collectors.joining("\n"));
    }
}
