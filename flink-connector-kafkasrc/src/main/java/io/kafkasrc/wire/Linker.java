package io.kafkasrc.wire;

import io.kafkasrc.state.SourceException;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.common.KafkaException;

/**
 * Finds the parts of kafka-clients that move between its versions. It is not relocated, since login plug-ins are compiled
 * against its real names, so the job decides the version. Each look-up is done once, never per record.
 */
final class Linker {
    private static final String COMMON = "org.apache.kafka.common.";

    private Linker() {}

    /** A class of {@code common.record}, which moved to {@code internal} in 4.3. */
    static Class<?> recordClass(String name) {
        return required(COMMON + "record.internal." + name, COMMON + "record." + name);
    }

    /** A class of {@code common.utils}, which moved to {@code internals} in 4.4. */
    static Class<?> utilityClass(String name) {
        return required(COMMON + "utils.internals." + name, COMMON + "utils." + name);
    }

    private static Class<?> required(String newName, String oldName) {
        return optional(newName)
                .or(() -> optional(oldName))
                .orElseThrow(() -> unsupported(new ClassNotFoundException(oldName)));
    }

    static Optional<Class<?>> optional(String name) {
        try {
            return Optional.of(Class.forName(name, false, NetworkClient.class.getClassLoader()));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    /** Runs reflective code. What the called code throws comes out as itself; a failure to find it names the version. */
    static <T> T link(Reflective<T> code) {
        try {
            return code.run();
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new KafkaException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    static SourceException unsupported(Throwable cause) {
        return new SourceException(
                "This job has kafka-clients " + ClientVersion.number() + ", but the source supports 3.4 to 4.4."
                        + " Put one supported version, and no other, on the class path.",
                cause);
    }

    interface Reflective<T> {
        T run() throws ReflectiveOperationException;
    }
}
