package io.kafkasrc.format.csv;

import io.kafkasrc.format.binary.Unsure;
import java.util.Map;
import org.apache.commons.lang3.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a table's CSV is written. Every character is in ASCII, and one that the table does not have is {@link #NONE}.
 *
 * @param elementDelimiter what is between the parts of an array or a row
 * @param nullLiteral the text that stands for null
 * @param allowComments whether a line may be a comment
 * @param ignoreParseErrors whether a value that cannot be read becomes NULL
 */
public record CsvOptions(
        byte delimiter,
        byte quote,
        byte escape,
        byte elementDelimiter,
        @Nullable String nullLiteral,
        boolean allowComments,
        boolean ignoreParseErrors) {
    /** No record that stays on the fast path has this byte. */
    static final byte NONE = 0;

    /**
     * Reads the characters and the null literal from the format's options, which the stock format has checked.
     *
     * @throws Unsure if only the stock format takes their characters
     */
    @SuppressWarnings("deprecation") // The stock format reads the delimiter with this very class.
    public static CsvOptions of(
            Map<String, String> options, boolean quotes, boolean allowComments, boolean ignoreParseErrors) {
        byte delimiter = character(StringEscapeUtils.unescapeJava(options.getOrDefault("field-delimiter", ",")));
        byte quote = quotes ? character(options.getOrDefault("quote-character", "\"")) : NONE;
        String escapeOption = options.get("escape-character");
        byte escape = escapeOption == null ? NONE : character(escapeOption);
        if (delimiter == quote || delimiter == escape) {
            throw new Unsure("a delimiter that also quotes or escapes");
        }
        return new CsvOptions(
                delimiter,
                quote,
                escape,
                character(options.getOrDefault("array-element-delimiter", ";")),
                options.get("null-literal"),
                allowComments,
                ignoreParseErrors);
    }

    private static byte character(String option) {
        if (!option.matches("[\\p{ASCII}&&[^\\x00\\r\\n]]")) {
            throw new Unsure("a delimiter, quote or escape that is not one plain ASCII character");
        }
        return (byte) option.charAt(0);
    }
}
