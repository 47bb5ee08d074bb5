package io.kafkasrc.format.binary;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.flink.table.data.DecimalData;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row or array, gathered in any order before a layout writes them.
 *
 * <p>A cell is a long: the number itself, the bits of a float or double, or a range of the {@link Workspace}.
 */
public final class Cells {
    private static final byte UNSEEN = 0;
    private static final byte NULL = 1;
    private static final byte SET = 2;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private long[] values;
    private byte[] states;

    /** Creates {@code count} cells. */
    public Cells(int count) {
        values = new long[Words.roundUp(Math.max(count, 1))];
        states = new byte[values.length];
    }

    /** Ten to a power from 0 to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Makes every cell null, and not yet seen. */
    public void clear() {
        Words.zero(states, 0, states.length);
    }

    /** Makes sure that there is a cell at {@code index}, at most one past the last. */
    public void extendTo(int index) {
        if (index == states.length) {
            values = Arrays.copyOf(values, 2 * index + 8);
            states = Arrays.copyOf(states, 2 * index + 8);
        }
    }

    /** Whether a cell was given a value or a null since {@link #clear}. */
    public boolean isSeen(int index) {
        return states[index] != UNSEEN;
    }

    /** Whether a cell has no value. */
    public boolean isNull(int index) {
        return states[index] != SET;
    }

    /** A bit for each of {@code count} cells, set if it has a value. {@code first} is a multiple of eight. */
    long valueBits(int first, int count) {
        long bits = 0;
        for (int i = 0; i < count; i += Long.BYTES) {
            // The product gathers one bit from each byte in its top byte.
            bits |= ((Words.get(states, first + i) >>> 1 & Words.LOW_BITS) * 0x0102040810204080L) >>> 56 << i;
        }
        return bits;
    }

    /** The value of a cell that has one. */
    public long get(int index) {
        return values[index];
    }

    /** Gives a cell a value. */
    public void set(int index, long value) {
        values[index] = value;
        states[index] = SET;
    }

    /** Makes a cell null. */
    public void setNull(int index) {
        states[index] = NULL;
    }

    /** Gives a cell what a cell of {@code other} has. */
    public void copy(int index, Cells other, int otherIndex) {
        values[index] = other.values[otherIndex];
        states[index] = other.states[otherIndex];
    }

    /** Sets a timestamp of a precision above 3. One of a lower precision is just its milliseconds. */
    public void setFineTimestamp(int index, long millis, int nanosOfMilli, Workspace workspace) {
        int start = workspace.allocate(Long.BYTES);
        Words.put(workspace.bytes(), start, millis);
        set(index, Workspace.range(start, nanosOfMilli));
    }

    /** Sets a decimal, or null if it has too many digits, as Flink does. */
    public void setDecimal(int index, long unscaled, int precision, Workspace workspace) {
        if (DecimalData.isCompact(precision)) {
            if (unscaled < POWERS_OF_TEN[precision] && unscaled > -POWERS_OF_TEN[precision]) {
                set(index, unscaled);
            } else {
                setNull(index);
            }
            return;
        }
        // The shortest two's complement form, highest byte first, as BigInteger gives it.
        int length = (Long.SIZE - Long.numberOfLeadingZeros(unscaled ^ (unscaled >> 63))) / Byte.SIZE + 1;
        int start = workspace.allocateZeros(Storage.WIDE_DECIMAL_SIZE);
        Words.put(workspace.bytes(), start, Long.reverseBytes(unscaled << (Long.SIZE - length * Byte.SIZE)));
        set(index, Workspace.range(start, length));
    }

    /** Sets a decimal, or null. */
    public void setDecimal(int index, @Nullable DecimalData decimal, Workspace workspace) {
        if (decimal == null) {
            setNull(index);
        } else if (decimal.isCompact()) {
            set(index, decimal.toUnscaledLong());
        } else {
            byte[] unscaled = decimal.toUnscaledBytes();
            int start = workspace.allocateZeros(Storage.WIDE_DECIMAL_SIZE);
            System.arraycopy(unscaled, 0, workspace.bytes(), start, unscaled.length);
            set(index, Workspace.range(start, unscaled.length));
        }
    }
}
