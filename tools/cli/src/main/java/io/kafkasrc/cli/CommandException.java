package io.kafkasrc.cli;

import org.jspecify.annotations.Nullable;

/** A command cannot go on. The message is all that the user is shown: where, why and what to do. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CommandException(String message) {
        super(message);
    }

    public CommandException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
