package io.kafkasrc.format.binary;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes a byte array several bytes at a time, the first byte lowest. */
public final class Words {
    /** The lowest bit of every byte of a word. */
    public static final long LOW_BITS = 0x0101010101010101L;

    /** The highest bit of every byte of a word. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    /** The eight bytes at {@code index}. */
    public static long get(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    /** The first {@code count} of the eight bytes at {@code index}, or all eight if {@code count} is larger. */
    public static long get(byte[] bytes, int index, int count) {
        return get(bytes, index) & mask(count);
    }

    /** Sets the eight bytes at {@code index}. */
    public static void put(byte[] bytes, int index, long word) {
        LONGS.set(bytes, index, word);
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

    static int roundUp(int size) {
        return (size + 7) & ~7;
    }
}
