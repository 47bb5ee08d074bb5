package io.kafkasrc.cli.sources;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whose state a source has. */
public enum StateFormat {
    KAFKASRC("kafkasrc"),
    APACHE("Apache's KafkaSource"),
    LEGACY("FlinkKafkaConsumer");

    private final String writer;

    StateFormat(String writer) {
        this.writer = writer;
    }

    /** The connector's name, for people. */
    public String writer() {
        return writer;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
