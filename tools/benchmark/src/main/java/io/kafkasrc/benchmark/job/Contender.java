package io.kafkasrc.benchmark.job;

import java.util.Map;

/** A connector, with the Kafka properties that it runs on. */
public enum Contender {
    OURS("kafkasrc", Map.of()),
    APACHE("Apache", Map.of()),
    APACHE_TUNED("Apache, tuned", Map.of("max.poll.records", "10000", "receive.buffer.bytes", "-1"));

    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // Map.of() is immutable.
    private final Map<String, String> properties;

    Contender(String label, Map<String, String> properties) {
        this.label = label;
        this.properties = properties;
    }

    public String label() {
        return label;
    }

    public Map<String, String> properties() {
        return properties;
    }
}
