package io.kafkasrc.format.text;

import ch.randelshofer.fastdoubleparser.JsonDoubleParser;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.apache.flink.table.data.DecimalData;

/** The number that was scanned last, in JSON's grammar: {@code mantissa} times ten to the power of {@code exponent}. */
public final class NumberText {
    /** From here on a decimal is not handed over, since the stock format could take minutes to rescale it. */
    private static final int RUINOUS_EXPONENT = 10_000;

    private static final int LONGEST_TEXT = 200;
    /** Not far above this, {@code BigDecimal} and so the stock format give up. */
    private static final int LARGEST_EXPONENT = 640_000_000;

    private static final int DIGITS_IN_LONG = 18;
    private static final long EXACT_IN_DOUBLE = 1L << 53;
    private static final long ZEROS = '0' * Words.LOW_BITS;

    private byte[] bytes = new byte[0];
    private int start;
    private int end;
    private boolean negative;
    private boolean integer;
    /** Meaningless once there are more digits than a long holds. */
    private long mantissa;

    private int digits;
    private int exponent;

    /** Scans the number at {@code from}, and returns where it ends. */
    @SuppressWarnings("ReferenceEquality") // Storing the same array again would cost a write barrier.
    public int scan(byte[] text, int from) {
        if (bytes != text) {
            bytes = text;
        }
        start = from;
        negative = text[from] == '-';
        int first = negative ? from + 1 : from;
        mantissa = 0;
        exponent = 0;
        int index = scanDigits(text, first);
        digits = index - first;
        if (digits == 0 || digits > LONGEST_TEXT || (text[first] == '0' && digits > 1)) {
            throw unsuitable();
        }
        byte next = text[index];
        integer = next != '.' && (next | 0x20) != 'e';
        end = integer ? index : scanFraction(text, index);
        return end;
    }

    private int scanFraction(byte[] text, int from) {
        int index = from;
        if (text[index] == '.') {
            index = scanDigits(text, from + 1);
            exponent = from + 1 - index;
            digits -= exponent;
            if (exponent == 0 || digits > LONGEST_TEXT) {
                throw unsuitable();
            }
        }
        return (text[index] | 0x20) == 'e' ? scanExponent(text, index + 1) : index;
    }

    private int scanExponent(byte[] text, int from) {
        int first = text[from] == '-' || text[from] == '+' ? from + 1 : from;
        int index = first;
        long value = 0;
        while (text[index] >= '0' && text[index] <= '9' && index < first + 10) {
            value = 10 * value + text[index++] - '0';
        }
        if (index == first || value > LARGEST_EXPONENT) {
            throw unsuitable();
        }
        exponent += (int) (text[from] == '-' ? -value : value);
        return index;
    }

    /** Appends digits to the mantissa, up to eight at a time. */
    private int scanDigits(byte[] text, int from) {
        int index = from;
        while (true) {
            long values = Words.get(text, index) ^ ZEROS;
            long notDigits = ((values + (0x80 - 10) * Words.LOW_BITS) | values) & Words.HIGH_BITS;
            if (notDigits != 0) {
                int count = Words.firstFlagged(notDigits);
                // Two shifts, because one of 64 bits would be none.
                mantissa = mantissa * Cells.powerOfTen(count) + eightDigits(values << 8 << (56 - 8 * count));
                return index + count;
            }
            mantissa = mantissa * 100_000_000 + eightDigits(values);
            index += Long.BYTES;
        }
    }

    /** Joins neighbouring digits into pairs, the pairs into fours, and those into one number. */
    private static long eightDigits(long values) {
        long pairs = (values * 10 + (values >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }

    /** Whether the text has neither a fraction nor an exponent. */
    public boolean isInteger() {
        return integer;
    }

    /** Whether this is a zero with a minus sign. */
    public boolean isNegativeZero() {
        return negative && toDouble() == 0;
    }

    /** The value of an integer from {@code -max - 1} to {@code max}. */
    public long toLong(long max) {
        // A long without a sign holds any 19 digits.
        if (!integer || digits > DIGITS_IN_LONG + 1 || Long.compareUnsigned(mantissa, negative ? max + 1 : max) > 0) {
            throw unsuitable();
        }
        return negative ? -mantissa : mantissa;
    }

    /** As {@link #toLong}, but cuts off a fraction short enough for a double to hold it, as Flink's parser does. */
    public long truncate(long max) {
        if (!integer && digits <= 15 && exponent <= 0 && exponent >= -digits) {
            mantissa /= Cells.powerOfTen(-exponent);
            // The stock formats disagree about a fraction beyond the type's range.
            integer = mantissa < max;
        }
        return toLong(max);
    }

    /** The nearest double. */
    public double toDouble() {
        if (digits <= DIGITS_IN_LONG && mantissa <= EXACT_IN_DOUBLE && exponent <= 0 && exponent >= -DIGITS_IN_LONG) {
            // Both operands are exact, so the quotient is rounded once, and rightly.
            double value = (double) mantissa / (double) Cells.powerOfTen(-exponent);
            return negative ? -value : value;
        }
        return JsonDoubleParser.parseDouble(bytes, start, end - start);
    }

    /** Some stock formats round once and some go through a double; this takes the numbers on which they agree. */
    public float toFloat() {
        double value = toDouble();
        boolean halfway = (Double.doubleToRawLongBits(value) & 0x1FFFFFFF) == 0x10000000;
        if (halfway || (value != 0 && Math.abs(value) < Float.MIN_NORMAL)) {
            float direct = Float.parseFloat(text());
            if (direct != (float) value) {
                throw new Unsure("a FLOAT that depends on how it is rounded");
            }
        }
        return (float) value;
    }

    /** Sets a cell to this number, rounded half up to the scale; null if it then has too many digits. */
    public void toDecimal(int precision, int scale, Cells cells, int index, Workspace workspace) {
        int shift = exponent + scale;
        if (digits + Math.max(shift, 0) <= DIGITS_IN_LONG && shift >= -DIGITS_IN_LONG) {
            long factor = Cells.powerOfTen(Math.abs(shift));
            long unscaled = shift >= 0 ? mantissa * factor : (mantissa + factor / 2) / factor;
            cells.setDecimal(index, negative ? -unscaled : unscaled, precision, workspace);
            return;
        }
        if (exponent < RUINOUS_EXPONENT && Double.isInfinite(toDouble())) {
            throw new Unsure("a number too large for a double");
        }
        BigDecimal exact = toBigDecimal();
        // Rescaling takes time in proportion to the exponent, so the plain outcomes come first.
        if (exact.signum() == 0 || digits + shift < 0) {
            cells.setDecimal(index, 0, precision, workspace);
        } else if (shift > precision) {
            cells.setNull(index);
        } else {
            cells.setDecimal(index, DecimalData.fromBigDecimal(exact, precision, scale), workspace);
        }
    }

    /** The exact value. */
    public BigDecimal toBigDecimal() {
        return new BigDecimal(text());
    }

    private static Unsure unsuitable() {
        return new Unsure("a malformed number, or a value that does not suit its column");
    }

    private String text() {
        return new String(bytes, start, end - start, StandardCharsets.US_ASCII);
    }
}
