package io.kafkasrc.cli.savepoint;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import org.apache.flink.util.TimeUtils;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Times and durations as users type them. */
final class Times {
    private Times() {}

    /** A date and time with its zone, or milliseconds since the epoch. */
    static final class Moment implements ITypeConverter<Instant> {
        /** As milliseconds this is in 1973, and as seconds in 5138. */
        private static final long MIN_MILLIS = 100_000_000_000L;

        @Override
        public Instant convert(String typed) {
            String text = typed.strip();
            if (text.matches("\\d{1,15}")) {
                if (Long.parseLong(text) < MIN_MILLIS) {
                    throw new TypeConversionException("'" + text + "' is too small for milliseconds since 1970;"
                            + " if it is seconds, append 000");
                }
                return Instant.ofEpochMilli(Long.parseLong(text));
            }
            try {
                return ZonedDateTime.parse(text.replaceFirst(" ", "T")).toInstant();
            } catch (DateTimeParseException e) {
                throw new TypeConversionException("'" + text + "' is not a date and time with a zone, such as"
                        + " 2024-05-01T10:00:00Z or 2024-05-01T12:00+02:00");
            }
        }
    }

    /** A duration as in Flink's options, but never without its unit. */
    static final class Span implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            if (text.matches("\\s*[1-9]\\d*\\s*")) {
                throw new TypeConversionException("'" + text + "' needs a unit, as in 30s, 5min or 1h");
            }
            return TimeUtils.parseDuration(text);
        }
    }
}
