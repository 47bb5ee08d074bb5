package io.kafkasrc.enumerator;

import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.plan.Note;
import io.kafkasrc.plan.Reconciliation;
import io.kafkasrc.state.SourceException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what a round changed, as one entry. */
final class Summary {
    private static final Logger LOG = LoggerFactory.getLogger(Summary.class);
    private static final int MAX_LINES = 100;

    private final LogThrottle throttle = new LogThrottle();

    /** Logs {@code headline} and the notes, the gravest first. Without notes, it logs only if {@code always}. */
    void log(String headline, boolean always, Reconciliation result, long nowMillis) {
        boolean repeatWaits =
                !result.notes(Note.Level.WAITING).isEmpty() && throttle.due(Note.Level.WAITING, nowMillis);
        List<Note> notes = result.notes().stream()
                .filter(note -> repeatWaits || note.level() != Note.Level.WAITING)
                .sorted(Comparator.comparing(Note::level).reversed())
                .toList();
        if (notes.isEmpty()) {
            if (always) {
                LOG.info("{}", headline);
            }
        } else if (notes.get(0).level() == Note.Level.CHANGE) {
            LOG.info("{}\n{}", headline, lines(notes));
        } else {
            LOG.warn("{}\n{}", headline, lines(notes));
        }
    }

    /** Fails the job over {@code note}, or warns of it. */
    static void raise(Note note) {
        if (note.level() == Note.Level.FAILURE) {
            throw new SourceException(note.text());
        }
        LOG.warn("{}", note);
    }

    static String lines(List<Note> notes) {
        String shown = notes.stream().limit(MAX_LINES).map(Note::text).collect(Collectors.joining("\n"));
        return notes.size() > MAX_LINES ? shown + "\n... and " + (notes.size() - MAX_LINES) + " more." : shown;
    }
}
