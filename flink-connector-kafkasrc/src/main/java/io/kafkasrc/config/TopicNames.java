package io.kafkasrc.config;

import java.util.regex.Pattern;

/** Kafka's rule for the names of topics, which kafka-clients does not make public. */
public final class TopicNames {
    /** The most characters that a name can have. */
    public static final int MAX_LENGTH = 249;

    private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1," + MAX_LENGTH + "}");

    private TopicNames() {}

    /** Whether a topic can be called {@code name}. */
    public static boolean isLegal(String name) {
        return LEGAL.matcher(name).matches();
    }
}
