package io.kafkasrc.format.binary;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Reads and writes a byte array several bytes at a time, the first byte lowest. */
public final class Words {
    /** The lowest bit of every byte of a word. */
    public static final long LOW_BITS = 0x0101010101010101L;

    /** The highest bit of every byte of a word. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    /** The bytes in two words. Most names and much text fit them, and can be handled with no branch on their length. */
    public static final int PAIR = 2 * Long.BYTES;

    private static final int MOST_ZEROED_BY_WORD = 24 * Long.BYTES;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** By the number of bytes to select. A look-up, since a length is too irregular for a branch. */
    private static final long[] MASKS = IntStream.range(-Long.BYTES, PAIR + 1)
            .mapToLong(count -> mask(Math.max(count, 0)))
            .toArray();

    private Words() {}

    /** Up to eight ASCII characters, followed by zeros. */
    public static long of(String text) {
        return get(Arrays.copyOf(text.getBytes(StandardCharsets.US_ASCII), Long.BYTES), 0);
    }

    /** The eight bytes at {@code index}. */
    public static long get(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    /** The first {@code count} of the eight bytes at {@code index}, or all eight if {@code count} is larger. */
    public static long get(byte[] bytes, int index, int count) {
        return get(bytes, index) & mask(count);
    }

    /** The first word of the {@code count} bytes at {@code index}, which are at most a {@link #PAIR}. */
    public static long firstOfPair(byte[] bytes, int index, int count) {
        return get(bytes, index) & MASKS[count + Long.BYTES];
    }

    /** Their second word. */
    public static long secondOfPair(byte[] bytes, int index, int count) {
        return get(bytes, index + Long.BYTES) & MASKS[count];
    }

    /** Sets the eight bytes at {@code index}. */
    public static void put(byte[] bytes, int index, long word) {
        LONGS.set(bytes, index, word);
    }

    /** Zeroes one word or more. They are mostly too few for {@code Arrays.fill}, or even a loop, to pay. */
    static void zero(byte[] bytes, int start, int size) {
        if (size > MOST_ZEROED_BY_WORD) {
            Arrays.fill(bytes, start, start + size, (byte) 0);
            return;
        }
        put(bytes, start, 0);
        for (int word = Long.BYTES; word < size; word += Long.BYTES) {
            put(bytes, start + word, 0);
        }
    }

    static void putInt(byte[] bytes, int index, int value) {
        INTS.set(bytes, index, value);
    }

    /** Selects the first {@code count} bytes of a word. */
    public static long mask(int count) {
        return count >= Long.BYTES ? -1L : (1L << (count * Byte.SIZE)) - 1;
    }

    /** The place in its word of the first byte of {@code flags} that is not zero. */
    public static int firstFlagged(long flags) {
        return Long.numberOfTrailingZeros(flags) >>> 3;
    }

    /** Flags two ASCII characters, and the bytes outside ASCII. Only the first flag is to be trusted. */
    public static long flagEither(long word, byte one, byte other) {
        return (((word ^ one * LOW_BITS) - LOW_BITS) | ((word ^ other * LOW_BITS) - LOW_BITS) | word) & HIGH_BITS;
    }

    static int roundUp(int size) {
        return (size + 7) & ~7;
    }
}
