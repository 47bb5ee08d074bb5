package io.kafkasrc.state;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far a split has got.
 *
 * @param next the next offset to emit
 * @param epoch the leader epoch of the last batch consumed, by which a truncated log is noticed. Null if the position
 *     was set from outside or under another topic id.
 * @param lastEmitted null until a record has been emitted
 * @param notBefore if not null, records are passed over until the first with this timestamp or a later one
 * @param knownEnd the end of the log when it was last fetched, or zero. It tells whether a deleted topic held unread
 *     records.
 */
public record Position(
        Offset next,
        @Nullable Integer epoch,
        @Nullable Fingerprint lastEmitted,
        @Nullable Long notBefore,
        long knownEnd)
        implements Serializable {

    /** A position in a log whose end has not been seen. */
    public Position(Offset next, @Nullable Integer epoch, @Nullable Fingerprint lastEmitted, @Nullable Long notBefore) {
        this(next, epoch, lastEmitted, notBefore, 0);
    }

    /** This position, in a log that is known to reach {@code end}. */
    public Position withKnownEnd(long end) {
        return new Position(next, epoch, lastEmitted, notBefore, end);
    }

    /** A position set from outside. */
    public static Position of(Offset next) {
        return new Position(next, null, null, null);
    }

    /** A position set from outside. */
    public static Position at(long next) {
        return of(new Offset.At(next));
    }
}
