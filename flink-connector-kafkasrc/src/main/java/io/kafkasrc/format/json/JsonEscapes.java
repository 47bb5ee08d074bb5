package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Workspace;
import java.util.HexFormat;

/** The backslash escapes of JSON strings. */
final class JsonEscapes {
    private static final String LETTERS = "\"\\/bfnrt";
    private static final String MEANINGS = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_LENGTH = 6;

    /** For each letter that may follow a backslash, what the pair stands for; otherwise zero. */
    private static final byte[] MEANING_OF = new byte[256];

    static {
        for (int i = 0; i < LETTERS.length(); i++) {
            MEANING_OF[LETTERS.charAt(i)] = (byte) MEANINGS.charAt(i);
        }
    }

    private JsonEscapes() {}

    /** Checks the escape at {@code index}, and returns where it ends. */
    static int skip(byte[] bytes, int index) {
        if (MEANING_OF[bytes[index + 1] & 0xFF] != 0) {
            return index + 2;
        }
        codeUnit(bytes, index);
        return index + UNICODE_LENGTH;
    }

    /** Adds the text of a string whose escapes were checked to the workspace, and returns its range. */
    static long unescape(int start, int length, Workspace workspace) {
        int first = workspace.allocate(length);
        byte[] bytes = workspace.bytes();
        int to = first;
        int from = start;
        while (from < start + length) {
            if (bytes[from] != '\\') {
                bytes[to++] = bytes[from++];
            } else if (bytes[from + 1] != 'u') {
                bytes[to++] = MEANING_OF[bytes[from + 1]];
                from += 2;
            } else {
                int codePoint = codePoint(bytes, from);
                from += UNICODE_LENGTH * Character.charCount(codePoint);
                to = putUtf8(codePoint, bytes, to);
            }
        }
        return Workspace.range(first, to - first);
    }

    /** The escape that Flink's JSON writer gives a quote, a backslash or a control character. */
    static String escape(byte character) {
        int known = MEANINGS.indexOf(character);
        return known >= 0 ? "\\" + LETTERS.charAt(known) : String.format("\\u%04X", character);
    }

    private static int codePoint(byte[] bytes, int index) {
        char unit = codeUnit(bytes, index);
        if (!Character.isSurrogate(unit)) {
            return unit;
        }
        char low = codeUnit(bytes, index + UNICODE_LENGTH);
        if (!Character.isSurrogatePair(unit, low)) {
            throw new Unsure("half a surrogate pair");
        }
        return Character.toCodePoint(unit, low);
    }

    private static char codeUnit(byte[] bytes, int index) {
        if (bytes[index] != '\\' || bytes[index + 1] != 'u') {
            throw JsonScanner.unexpected();
        }
        int unit = 0;
        for (int i = index + 2; i < index + UNICODE_LENGTH; i++) {
            if (!HexFormat.isHexDigit(bytes[i])) {
                throw JsonScanner.unexpected();
            }
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
        }
        return (char) unit;
    }

    private static int putUtf8(int codePoint, byte[] bytes, int index) {
        if (codePoint < 0x80) {
            bytes[index] = (byte) codePoint;
            return index + 1;
        }
        int following = codePoint < 0x800 ? 1 : Character.charCount(codePoint) + 1;
        bytes[index] = (byte) (0xFF80 >> following | codePoint >> (6 * following));
        for (int i = 1; i <= following; i++) {
            bytes[index + i] = (byte) (0x80 | (codePoint >> (6 * (following - i)) & 0x3F));
        }
        return index + following + 1;
    }
}
