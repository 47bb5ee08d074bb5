package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Workspace;
import io.kafkasrc.format.text.NumberText;
import java.math.BigDecimal;
import java.util.Arrays;

/** Gives a JSON value as the text that a STRING column gets: what Flink's tree of the value prints. */
final class JsonText {
    private static final int MOST_OPEN_NAMES = 512;

    private final boolean exactFractions;
    /** Hashes of the names so far in the objects being printed. */
    private final int[] names = new int[MOST_OPEN_NAMES];

    private byte[] text = new byte[0];
    private int length;

    /** With {@code exactFractions}, the tree holds fractions as decimals and not as doubles. */
    JsonText(boolean exactFractions) {
        this.exactFractions = exactFractions;
    }

    /** Reads a value, and returns the range of its text. */
    long read(JsonScanner in) {
        length = 0;
        printValue(in, 0, 0);
        return in.workspace.add(text, 0, length);
    }

    private void printValue(JsonScanner in, int depth, int openNames) {
        JsonScanner.checkDepth(depth);
        byte first = in.peek();
        int start = in.position;
        if (first == '{') {
            printObject(in, depth, openNames);
        } else if (first == '[') {
            print('[');
            for (boolean more = in.enter('[', ']'); more; more = printComma(in, ']')) {
                printValue(in, depth + 1, openNames);
            }
            print(']');
        } else if (first == '"') {
            printString(in.readString(), in.workspace);
        } else if (first <= '9') {
            printNumber(in.readNumber(), in, start);
        } else {
            in.skipScalar();
            print(in.bytes, start, in.position - start);
        }
    }

    private void printObject(JsonScanner in, int depth, int firstName) {
        int openNames = firstName;
        print('{');
        for (boolean more = in.enter('{', '}'); more; more = printComma(in, '}')) {
            int hash = printString(in.readName(), in.workspace);
            for (int i = firstName; i < openNames; i++) {
                if (names[i] == hash) {
                    throw new Unsure("a repeated name");
                }
            }
            if (openNames == MOST_OPEN_NAMES) {
                throw new Unsure("a very large object in a STRING column");
            }
            names[openNames++] = hash;
            print(':');
            printValue(in, depth + 1, openNames);
        }
        print('}');
    }

    private boolean printComma(JsonScanner in, char close) {
        boolean more = in.hasNext(close);
        if (more) {
            print(',');
        }
        return more;
    }

    /** Returns a hash of the string. */
    private int printString(long range, Workspace workspace) {
        byte[] bytes = workspace.bytes();
        int plainFrom = Workspace.start(range);
        int end = plainFrom + Workspace.length(range);
        int hash = 1;
        print('"');
        for (int i = plainFrom; i < end; i++) {
            byte next = bytes[i];
            hash = 257 * hash + next;
            if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                print(bytes, plainFrom, i - plainFrom);
                print(JsonEscapes.escape(next));
                plainFrom = i + 1;
            }
        }
        print(bytes, plainFrom, end - plainFrom);
        print('"');
        return hash;
    }

    private void printNumber(NumberText number, JsonScanner in, int start) {
        if (number.isInteger()) {
            int from = number.isNegativeZero() ? start + 1 : start;
            print(in.bytes, from, in.position - from);
        } else if (Double.isInfinite(number.toDouble())) {
            // What the stock format makes of it depends on the version of its parser, even where fractions are exact.
            throw new Unsure("a number too large for a double");
        } else if (exactFractions) {
            BigDecimal exact = number.toBigDecimal();
            print(exact.stripTrailingZeros().toString());
        } else {
            print(Double.toString(number.toDouble()));
        }
    }

    private void print(String ascii) {
        print(ascii.getBytes(UTF_8), 0, ascii.length());
    }

    private void print(char ascii) {
        makeRoom(1);
        text[length++] = (byte) ascii;
    }

    private void print(byte[] bytes, int start, int count) {
        makeRoom(count);
        System.arraycopy(bytes, start, text, length, count);
        length += count;
    }

    private void makeRoom(int count) {
        if (length + count > text.length) {
            text = Arrays.copyOf(text, 2 * (length + count));
        }
    }
}
