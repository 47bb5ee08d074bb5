package io.kafkasrc.format.binary;

/** Checks UTF-8 strictly. The stock formats each mend broken text in their own way, so that is left to them. */
public final class Utf8 {

    private Utf8() {}

    /** Checks a range of an array that goes on for a pair of words after it. */
    public static void check(byte[] bytes, int start, int end) {
        long all = 0;
        int index = start;
        int left = end - start;
        while (left > Words.PAIR) {
            all |= Words.get(bytes, index) | Words.get(bytes, index + Long.BYTES);
            // Not a constant, or the compiler would prepare for a long loop, which costs more than most strings do.
            int step = Math.min(left, Words.PAIR);
            index += step;
            left -= step;
        }
        all |= Words.firstOfPair(bytes, index, left) | Words.secondOfPair(bytes, index, left);
        if ((all & Words.HIGH_BITS) != 0) {
            checkCharacters(bytes, start, end);
        }
    }

    private static void checkCharacters(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end) {
            long flags = Words.get(bytes, index, end - index) & Words.HIGH_BITS;
            if (flags == 0) {
                index += Long.BYTES;
            } else {
                index = skipNonAscii(bytes, index + Words.firstFlagged(flags), end);
            }
        }
    }

    /** Checks the run of characters outside ASCII that starts at {@code start}, and returns where it ends. */
    public static int skipNonAscii(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end && bytes[index] < 0) {
            index += characterLength((int) Words.get(bytes, index));
        }
        if (index > end) {
            throw broken();
        }
        return index;
    }

    private static int characterLength(int bytes) {
        if ((bytes & 0xC0E0) == 0x80C0 && (bytes & 0x1E) != 0) {
            return 2;
        }
        if ((bytes & 0xC0C0F0) == 0x8080E0) {
            int top = bytes & 0x200F;
            // The two patterns are an overlong form and a surrogate.
            if (top != 0 && top != 0x200D) {
                return 3;
            }
        } else if ((bytes & 0xC0C0C0F8) == 0x808080F0) {
            int plane = (bytes & 0x07) << 2 | (bytes >> 12 & 0x03);
            if (plane >= 1 && plane <= 16) {
                return 4;
            }
        }
        throw broken();
    }

    private static Unsure broken() {
        return new Unsure("text that is not UTF-8");
    }
}
