package io.kafkasrc.wire;

import java.lang.reflect.Field;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.network.Authenticator;
import org.apache.kafka.common.network.KafkaChannel;
import org.apache.kafka.common.utils.Time;

/**
 * Foresees when kafka-clients logs in again on a connection, which it does before the first request after a set time.
 * No answer may be owed then: the login would read it outside the budget, and if it fails, never give its buffer back.
 */
final class Reauthentication {
    /** Far longer than it takes to write a request that was just sent. */
    private static final long MARGIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final Field AUTHENTICATOR = Linker.link(() -> {
        Field field = KafkaChannel.class.getDeclaredField("authenticator");
        field.setAccessible(true);
        return field;
    });

    private Reauthentication() {}

    /** Whether the next request on {@code channel} may set it off. */
    static boolean isNear(KafkaChannel channel) {
        Authenticator login = Linker.link(() -> (Authenticator) AUTHENTICATOR.get(channel));
        Long dueAt = login.clientSessionReauthenticationTimeNanos();
        return dueAt != null && dueAt - Time.SYSTEM.nanoseconds() < MARGIN_NANOS;
    }
}
