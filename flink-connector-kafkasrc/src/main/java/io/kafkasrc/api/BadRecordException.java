package io.kafkasrc.api;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A decoder's own explanation of a bad record. Its message is shown whole, so it must not quote the record. The
 * message of any other exception is cut where it starts to quote.
 */
public class BadRecordException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Explains a bad record, with the exception that revealed it, if any. */
    public BadRecordException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
