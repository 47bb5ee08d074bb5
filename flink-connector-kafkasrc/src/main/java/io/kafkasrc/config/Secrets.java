package io.kafkasrc.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.AuthenticationException;
import org.jspecify.annotations.Nullable;

/** Keeps the secrets of a client's settings out of the failures that brokers and plug-ins report. */
final class Secrets {
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)pass|secret|token$|key$|credential|user\\.info");

    /** A shorter text turns up in messages by chance. */
    private static final int MIN_LENGTH = 4;

    private static final int MAX_CAUSES = 20;

    /** The longest first, since one can contain another. */
    private final List<String> texts;

    Secrets(Map<String, Object> properties, @Nullable Login login) {
        List<Map.Entry<String, ?>> named = new ArrayList<>(properties.entrySet());
        if (login != null) {
            named.addAll(login.options().entrySet());
        }
        texts = named.stream()
                .filter(entry -> PropertyNames.isKnown(entry.getKey())
                        ? PropertyNames.maybeSecret(entry.getKey())
                        : SECRET_NAME.matcher(entry.getKey()).find())
                .map(entry -> entry.getValue().toString().strip())
                .filter(secret -> secret.length() >= MIN_LENGTH && !secret.matches("true|false"))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** See {@link ClientSettings#explain}. */
    String explain(Throwable failure) {
        List<String> messages = causes(failure)
                .filter(cause -> !isWrapper(cause))
                .map(cause -> cause.getMessage() == null
                        ? cause.toString()
                        : cause.getMessage().strip().replaceFirst("\\.$", ""))
                .toList();
        Stream<String> ends =
                messages.size() > 2 ? Stream.of(messages.get(0), messages.get(messages.size() - 1)) : messages.stream();
        String sentence = ends.distinct().collect(Collectors.joining(": "));
        return texts.stream().reduce(sentence, (text, secret) -> text.replace(secret, Password.HIDDEN)) + ".";
    }

    /** See {@link ClientSettings#withoutSecrets}. */
    Throwable removeFrom(Throwable failure) {
        boolean quoted = causes(failure)
                .map(cause -> String.valueOf(cause.getMessage()))
                .anyMatch(message -> texts.stream().anyMatch(message::contains));
        if (!quoted) {
            return failure;
        }
        return failure instanceof AuthenticationException
                ? new AuthenticationException(explain(failure))
                : new KafkaException(explain(failure));
    }

    /** Kafka wraps a failure many times over, in words that add nothing or repeat it. */
    private static boolean isWrapper(Throwable failure) {
        String message = failure.getMessage();
        return failure.getCause() != null
                && (message == null || message.startsWith("Failed to create new") || message.contains("Exception"));
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }
}
