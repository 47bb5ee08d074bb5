package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Utf8;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import io.kafkasrc.format.text.NumberText;

/**
 * A cursor over one JSON document in a {@link Workspace}. It takes only what RFC 8259 allows, and raw control
 * characters in strings as Flink does; anything else is {@link Unsure}.
 *
 * <p>No loop looks out for the end of the document. Two quotes and a zero follow it, which end any string, even after a
 * backslash, and then fit no rule.
 */
final class JsonScanner {
    /** These limits keep clear of those of Flink's parser, which differ between versions. */
    private static final int LARGEST_DOCUMENT = 16 << 20;

    private static final int LONGEST_NAME = 10_000;
    private static final int DEEPEST_NESTING = 200;

    private static final long END_MARK = '"' | '"' << 8;
    private static final int NULL = 'n' | 'u' << 8 | 'l' << 16 | 'l' << 24;
    private static final int TRUE = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
    private static final long FALSE = 'f' | 'a' << 8 | 'l' << 16 | 's' << 24 | (long) 'e' << 32;

    final Workspace workspace = new Workspace();
    private final NumberText number = new NumberText();
    byte[] bytes = workspace.bytes();
    int position;
    private int end;
    /** Whether the last string scanned had an escape. */
    private boolean escaped;

    void start(byte[] source, int offset, int length) {
        if (length > LARGEST_DOCUMENT) {
            throw new Unsure("a very large document");
        }
        bytes = workspace.load(source, offset, length);
        Words.put(bytes, length, END_MARK);
        position = 0;
        end = length;
    }

    void finish() {
        peek();
        if (position != end) {
            throw new Unsure("text after the document");
        }
    }

    /** Skips white space, and returns the byte that follows it. */
    byte peek() {
        byte next = bytes[position];
        return next > ' ' ? next : skipSpace(next);
    }

    private byte skipSpace(byte first) {
        byte next = first;
        while (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
            next = bytes[++position];
        }
        return next;
    }

    void expect(char expected) {
        if (peek() != expected) {
            throw unexpected();
        }
        position++;
    }

    /** Enters an object or an array, and says whether it has a first item. An empty one is left at once. */
    boolean enter(char open, char close) {
        expect(open);
        if (peek() == close) {
            position++;
            return false;
        }
        return true;
    }

    /** After an item: says whether another follows, or leaves the object or array. */
    boolean hasNext(char close) {
        byte next = peek();
        position++;
        if (next == ',') {
            return true;
        }
        if (next != close) {
            throw unexpected();
        }
        return false;
    }

    /** After a member's value: moves to the next member's name, or to the closing brace. */
    void toNextMember() {
        byte next = peek();
        if (next == ',') {
            position++;
            if (peek() != '"') {
                throw unexpected();
            }
        } else if (next != '}') {
            throw unexpected();
        }
    }

    /** Skips white space, and then a null if there is one. Values are read straight after this call. */
    boolean skipNull() {
        if (peek() != 'n') {
            return false;
        }
        if ((int) Words.get(bytes, position) != NULL) {
            throw unexpected();
        }
        position += 4;
        return true;
    }

    /** One for true, zero for false. */
    int readBoolean() {
        long word = Words.get(bytes, position);
        // The bit in which 't' differs from 'f' picks the word to expect, with no branch to guess.
        int isTrue = (int) word >>> 4 & 1;
        int length = 5 - isTrue;
        if ((word & ((1L << (length * Byte.SIZE)) - 1)) != FALSE + ((TRUE - FALSE) & -isTrue)) {
            throw unexpected();
        }
        position += length;
        return isTrue;
    }

    /** Reads a number into an object that the next call reuses. */
    NumberText readNumber() {
        position = number.scan(bytes, position);
        return number;
    }

    /** As {@link #readNumber}, but the number may be all that a string holds. */
    NumberText readNumberOrQuoted() {
        if (bytes[position] != '"') {
            return readNumber();
        }
        skipQuoteAt(number.scan(bytes, position + 1));
        return number;
    }

    /** Moves past the quote that has to be at {@code index}. */
    void skipQuoteAt(int index) {
        if (bytes[index] != '"') {
            throw unexpected();
        }
        position = index + 1;
    }

    /** Reads a string, and returns the range of its text. */
    long readString() {
        int start = position + 1;
        skipString();
        int length = position - 1 - start;
        return escaped ? JsonEscapes.unescape(start, length, workspace) : Workspace.range(start, length);
    }

    /** Reads a member's name and the colon, and returns the range of the name. */
    long readName() {
        peek();
        long name = readString();
        if (Workspace.length(name) > LONGEST_NAME) {
            throw new Unsure("a very long name");
        }
        expect(':');
        return name;
    }

    void skipString() {
        byte[] text = bytes;
        int index = position;
        if (text[index++] != '"') {
            throw unexpected();
        }
        escaped = false;
        while (true) {
            long flags = Words.flagEither(Words.get(text, index), (byte) '"', (byte) '\\');
            if (flags == 0) {
                index += Long.BYTES;
                continue;
            }
            index += Words.firstFlagged(flags);
            if (text[index] == '"') {
                position = index + 1;
                return;
            }
            index = skipSpecial(index);
        }
    }

    private int skipSpecial(int index) {
        if (bytes[index] != '\\') {
            return Utf8.skipNonAscii(bytes, index, end);
        }
        escaped = true;
        return JsonEscapes.skip(bytes, index);
    }

    /** Checks and skips a string, a number, a boolean or a null. */
    void skipScalar() {
        byte first = peek();
        if (first == '"') {
            skipString();
        } else if (first <= '9') {
            readNumber();
        } else if (!skipNull()) {
            readBoolean();
        }
    }

    /** Checks and skips any value, which is inside {@code depth} objects and arrays that no column describes. */
    void skipValue(int depth) {
        byte first = peek();
        if (first == '{') {
            checkDepth(depth);
            for (boolean more = enter('{', '}'); more; more = hasNext('}')) {
                readName();
                skipValue(depth + 1);
            }
        } else if (first == '[') {
            checkDepth(depth);
            for (boolean more = enter('[', ']'); more; more = hasNext(']')) {
                skipValue(depth + 1);
            }
        } else {
            skipScalar();
        }
    }

    static void checkDepth(int depth) {
        if (depth >= DEEPEST_NESTING) {
            throw new Unsure("very deep nesting");
        }
    }

    static Unsure unexpected() {
        return new Unsure("malformed JSON, or a value that does not suit its column");
    }
}
