package io.kafkasrc.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The value of one client property, and where it came from.
 *
 * @param setting the option that names {@code file}; empty if the value was given directly
 */
record Property(Object value, String setting, @Nullable Path file) {

    static Property given(Object value) {
        return new Property(value, "", null);
    }

    Property withValue(Object other) {
        return new Property(other, setting, file);
    }

    /** An error about this property, which {@code complaint} must not quote. */
    IllegalArgumentException refusal(String key, String complaint) {
        return new IllegalArgumentException("The Kafka property '" + key + "'" + origin() + " " + complaint);
    }

    /** For the middle of a sentence, with its leading space. */
    String origin() {
        return file == null ? "" : " (from " + file + ")";
    }

    @Override
    public String toString() {
        return "a property" + origin();
    }
}
