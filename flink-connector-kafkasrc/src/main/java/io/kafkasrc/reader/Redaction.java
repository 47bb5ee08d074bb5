package io.kafkasrc.reader;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.api.RecordView;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a record's contents out of logs. Decoders like to quote what they could not parse, so each message in a
 * failure is cut where it could begin to: at the first quote, bracket, colon or digit, or at a word that the record has.
 */
final class Redaction {
    private static final int MAX_CAUSES = 16;
    private static final int MAX_WORDS = 40;
    private static final Pattern PLAIN_WORD = Pattern.compile("(\\p{Alpha}+(?:[-']\\p{Alpha}+)?)[,.!]?(:)?");

    /** Shorter words turn up in any record by chance, and give nothing away. */
    private static final int MIN_TELLING_LENGTH = 3;

    private Redaction() {}

    /** A stand-in for {@code failure} and its causes, with their class names and stack traces. */
    static Exception of(Exception failure, RecordView record) {
        String contents = Stream.of(record.key(), record.value())
                .filter(Objects::nonNull)
                .map(bytes -> bytes.toString(StandardCharsets.ISO_8859_1))
                .collect(Collectors.joining(" "));
        List<Throwable> chain = chain(failure);
        Exception redacted = null;
        for (int i = chain.size() - 1; i >= 0; i--) {
            Throwable cause = chain.get(i);
            String message = Objects.toString(cause.getMessage(), "");
            redacted = new Redacted(
                    cause, cause instanceof BadRecordException ? message : cut(message, contents), redacted);
        }
        return requireNonNull(redacted);
    }

    /** One line for a redacted failure: the decoder's own explanation if it gave one, else the first and last cause. */
    static String summary(Exception redacted) {
        List<Throwable> chain = chain(redacted);
        return chain.stream()
                .filter(cause -> ((Redacted) cause).explained)
                .findFirst()
                .map(Throwable::getMessage)
                .orElse(chain.size() == 1 ? redacted.toString() : redacted + " (" + chain.get(chain.size() - 1) + ")");
    }

    static List<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
    }

    private static String cut(String message, String contents) {
        StringJoiner kept = new StringJoiner(" ");
        for (String word : message.isEmpty() ? new String[0] : message.split(" ", MAX_WORDS)) {
            Matcher plain = PLAIN_WORD.matcher(word);
            if (!plain.matches()
                    || (plain.group(1).length() >= MIN_TELLING_LENGTH && contents.contains(plain.group(1)))) {
                return kept.add("[...]").toString();
            }
            kept.add(word);
            if (plain.group(2) != null) {
                return kept.add("[...]").toString();
            }
        }
        return kept.toString();
    }

    private static final class Redacted extends Exception {
        private static final long serialVersionUID = 1L;

        private final String className;
        private final boolean explained;

        Redacted(Throwable original, String message, @Nullable Exception cause) {
            super(message, cause);
            className = original.getClass().getName();
            explained = original instanceof BadRecordException;
            setStackTrace(original.getStackTrace());
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // It is the class name that has to change.
        public String toString() {
            return className + ": " + getMessage();
        }
    }
}
