package io.kafkasrc.format.csv;

import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Utf8;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;

/**
 * A cursor over one line of CSV in a {@link Workspace}. Whatever the stock format would skip or mend is {@link Unsure}.
 *
 * <p>No loop looks out for the end of the record: zeros follow it, and a zero before that is handed over.
 */
final class CsvScanner {
    /** This keeps clear of the limits of Flink's parser, which differ between versions. */
    private static final int LARGEST_RECORD = 4 << 20;

    private static final int BYTE_ORDER_MARK = 0xBFBBEF;
    private static final long PAST_LINE_ENDS = ('\r' + 1) * Words.LOW_BITS;

    final Workspace workspace = new Workspace();

    private final CsvOptions options;
    private final byte delimiter;
    private final byte quote;
    private final byte escape;
    private byte[] bytes = workspace.bytes();
    private int position;
    private int end;

    /** Whether the last field scanned had an escape or a doubled quote. */
    private boolean escaped;

    CsvScanner(CsvOptions options) {
        this.options = options;
        delimiter = options.delimiter();
        quote = options.quote();
        escape = options.escape();
    }

    void start(byte[] source, int offset, int length) {
        if (length > LARGEST_RECORD) {
            throw new Unsure("a very large record");
        }
        bytes = workspace.load(source, offset, length);
        position = 0;
        end = length;
        byte first = bytes[0];
        if (length == 0
                || isLineEnd(first)
                || (options.allowComments() && (first == '#' || first == ' '))
                || Words.get(bytes, 0, 3) == BYTE_ORDER_MARK) {
            throw new Unsure("an empty line, a comment or a byte order mark");
        }
    }

    /** Moves from the end of one field to the start of the next. */
    void skipDelimiter() {
        if (bytes[position++] != delimiter) {
            throw unexpected();
        }
    }

    /** Checks that no more than a line end follows the last field. */
    void finish() {
        while (isLineEnd(bytes[position])) {
            position++;
        }
        if (position != end) {
            throw unexpected();
        }
    }

    /** Reads a field, and returns the range of its text. */
    long readField() {
        escaped = false;
        boolean quoted = bytes[position] == quote && quote != CsvOptions.NONE;
        int start = quoted ? position + 1 : position;
        int stop = quoted ? findClosingQuote(start) : findFieldEnd(start);
        position = quoted ? stop + 1 : stop;
        return escaped ? unescape(start, stop, quoted) : Workspace.range(start, stop - start);
    }

    private int findFieldEnd(int start) {
        int index = findSpecial(start, delimiter);
        while (bytes[index] != delimiter && bytes[index] != 0 && !isLineEnd(bytes[index])) {
            index = findSpecial(skipSpecial(index), delimiter);
        }
        return index;
    }

    private int findClosingQuote(int start) {
        int index = findSpecial(start, quote);
        while (bytes[index] != quote || bytes[index + 1] == quote) {
            escaped |= bytes[index] == quote;
            index = findSpecial(bytes[index] == quote ? index + 2 : skipSpecial(index), quote);
        }
        return index;
    }

    /** Finds the next {@code wanted}, escape, byte outside ASCII, or control character up to a carriage return. */
    private int findSpecial(int from, byte wanted) {
        byte[] text = bytes;
        int index = from;
        while (true) {
            long word = Words.get(text, index);
            long flags = Words.flagEither(word, wanted, escape) | ((word - PAST_LINE_ENDS) & Words.HIGH_BITS);
            if (flags != 0) {
                return index + Words.firstFlagged(flags);
            }
            index += Long.BYTES;
        }
    }

    private int skipSpecial(int index) {
        byte special = bytes[index];
        if (special < 0) {
            return Utf8.skipNonAscii(bytes, index, end);
        }
        if (special == 0 || (special == escape && bytes[index + 1] <= 0)) {
            throw unexpected();
        }
        escaped |= special == escape;
        return special == escape ? index + 2 : index + 1;
    }

    /** Adds the text of a field to the workspace, with a zero after it that ends a number. */
    private long unescape(int start, int stop, boolean quoted) {
        int first = workspace.allocate(stop - start);
        byte[] text = workspace.bytes();
        int to = first;
        int from = start;
        while (from < stop) {
            byte next = text[from++];
            if (quoted && next == quote) {
                from++;
            } else if (next == escape) {
                next = meaning(text[from++]);
            }
            text[to++] = next;
        }
        text[to] = 0;
        return Workspace.range(first, to - first);
    }

    private static byte meaning(byte letter) {
        return switch (letter) {
            case '0' -> 0;
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default -> letter;
        };
    }

    private static boolean isLineEnd(byte character) {
        return character == '\n' || character == '\r';
    }

    static Unsure unexpected() {
        return new Unsure("malformed CSV, another number of fields, or a value that does not suit its column");
    }
}
