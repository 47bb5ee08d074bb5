package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Words;
import java.util.Arrays;

/**
 * A field's name in quotes and the colon, as most producers write them, ready to be compared a word at a time.
 *
 * @param rest what does not fit in the two words
 */
@SuppressWarnings("ArrayRecordComponent") // A record, so that the JIT compiler takes its fields for constants.
record Label(long firstWord, long firstMask, long secondWord, long secondMask, byte[] rest, int length) {
    /** Matches nothing. */
    static final Label NONE = new Label(1, 0, 0, 0, new byte[0], 0);

    static Label of(String name) {
        if (name.chars().anyMatch(c -> c == '"' || c == '\\' || c == 0)) {
            return NONE;
        }
        byte[] text = ('"' + name + "\":").getBytes(UTF_8);
        byte[] padded = Arrays.copyOf(text, Math.max(text.length, Words.PAIR));
        return new Label(
                Words.get(padded, 0),
                Words.mask(text.length),
                Words.get(padded, Long.BYTES),
                Words.mask(Math.max(text.length - Long.BYTES, 0)),
                Arrays.copyOfRange(padded, Words.PAIR, padded.length),
                text.length);
    }

    /** Skips this label if the scanner stands on it. */
    boolean skip(JsonScanner in) {
        byte[] bytes = in.bytes;
        int start = in.position;
        if ((Words.get(bytes, start) & firstMask) != firstWord
                || (length > Long.BYTES && (Words.get(bytes, start + Long.BYTES) & secondMask) != secondWord)
                || (length > Words.PAIR && !restMatches(bytes, start))) {
            return false;
        }
        in.position = start + length;
        return true;
    }

    private boolean restMatches(byte[] bytes, int start) {
        return start + length <= bytes.length
                && Arrays.equals(bytes, start + Words.PAIR, start + length, rest, 0, rest.length);
    }
}
