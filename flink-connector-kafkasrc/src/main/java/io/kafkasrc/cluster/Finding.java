package io.kafkasrc.cluster;

import org.jspecify.annotations.Nullable;

/**
 * The outcome of one step of a {@link Diagnosis}.
 *
 * @param message what was found and, for a failure, what to change; free of secrets
 * @param cause what Kafka's client reported, if anything
 */
public record Finding(
        Step step, boolean passed, String message, @Nullable Throwable cause) {

    /** What a client must get through before it can read, in order. */
    public enum Step {
        /** Key stores open, plug-ins load, and a ticket or token is granted. */
        CREDENTIALS,
        /** A bootstrap address resolves and accepts a connection. */
        ADDRESS,
        /** The port is a broker's, speaks {@code security.protocol}, and has a certificate that we trust. */
        PROTOCOL,
        /** The broker accepts our certificate or login. */
        LOGIN,
        /** A broker can be reached at the address that it advertises. */
        BROKERS
    }

    static Finding passed(Step step, String message) {
        return new Finding(step, true, message, null);
    }

    static Finding failed(Step step, String message) {
        return new Finding(step, false, message, null);
    }

    Finding causedBy(@Nullable Throwable failure) {
        return new Finding(step, passed, message, failure);
    }
}
