package io.kafkasrc.format.json;

/**
 * What changes the way the stock JSON formats read a value.
 *
 * @param isoTimestamps whether timestamps have a {@code T} between date and time, not a space
 * @param failOnMissingField whether every declared field has to be there
 * @param ignoreParseErrors whether a value that cannot be read becomes NULL
 * @param throughTree whether the stock format builds a tree first, which rewrites numbers
 */
public record JsonOptions(
        boolean isoTimestamps, boolean failOnMissingField, boolean ignoreParseErrors, boolean throughTree) {}
