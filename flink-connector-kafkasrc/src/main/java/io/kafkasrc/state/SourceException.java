package io.kafkasrc.state;

import org.jspecify.annotations.Nullable;

/** A failure of the source whose message says where, why and what to do. */
public class SourceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** A failure that the source found by itself. */
    public SourceException(String message) {
        super(message);
    }

    /** A failure that {@code cause} revealed. */
    public SourceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
