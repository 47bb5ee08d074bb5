package io.kafkasrc.wire;

import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.protocol.Errors;

/**
 * What an error code of Fetch or Metadata means for a reader.
 *
 * @param name Kafka's name for the code
 */
public record Outcome(Kind kind, String name) {
    /** No error. */
    public static final Outcome OK = new Outcome(Kind.OK, "NONE");

    /** What can be done about an error. */
    public enum Kind {
        OK,
        /** Passing trouble: look the leader up again, and retry. */
        RETRY,
        /** The broker does not know the topic or partition, at least not yet or not by this id. */
        UNKNOWN,
        OUT_OF_RANGE,
        /** A permission is missing. */
        DENIED,
        /** Retrying cannot help. */
        FATAL
    }

    static Outcome of(short code) {
        Errors error = Errors.forCode(code);
        return error == Errors.NONE ? OK : new Outcome(kindOf(error), error.name());
    }

    private static Kind kindOf(Errors error) {
        return switch (error) {
            case UNKNOWN_TOPIC_OR_PARTITION, UNKNOWN_TOPIC_ID, INCONSISTENT_TOPIC_ID -> Kind.UNKNOWN;
            case OFFSET_OUT_OF_RANGE -> Kind.OUT_OF_RANGE;
            // Kafka calls this one retriable, but the broker would read the same damaged bytes again.
            case CORRUPT_MESSAGE -> Kind.FATAL;
            // Also stands for any code that is newer than the client.
            case UNKNOWN_SERVER_ERROR, BROKER_NOT_AVAILABLE -> Kind.RETRY;
            default -> {
                if (error.exception() instanceof AuthorizationException) {
                    yield Kind.DENIED;
                }
                yield error.exception() instanceof RetriableException ? Kind.RETRY : Kind.FATAL;
            }
        };
    }
}
