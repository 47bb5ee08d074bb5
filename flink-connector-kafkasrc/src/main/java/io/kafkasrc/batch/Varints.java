package io.kafkasrc.batch;

import java.io.ByteArrayOutputStream;

/** Reads Kafka's zigzag variable-length integers from an array. Reading past the array throws, as arrays do. */
final class Varints {
    private static final long MINUS_ONE = 1;

    byte[] data = new byte[0];
    int at;

    long readLong() {
        return decode(readZigzag());
    }

    private static long decode(long zigzag) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** Reads a number that has to be between zero and {@code most}. */
    int readUpTo(int most) {
        return upTo(most, readZigzag());
    }

    /** Reads a length, -1 for null, and checks that so many bytes are left before {@code end}. */
    int readLength(int end) {
        long zigzag = readZigzag();
        return zigzag == MINUS_ONE && at <= end ? -1 : upTo(end - at, zigzag);
    }

    /** The lowest bit of a zigzag is the sign, so a rotation decodes every number that is not negative. */
    private static int upTo(int most, long zigzag) {
        long number = Long.rotateRight(zigzag, 1);
        if (number < 0 || number > most) {
            throw outOfRange(most, zigzag);
        }
        return (int) number;
    }

    private static IndexOutOfBoundsException outOfRange(int most, long zigzag) {
        if (most < 0) {
            return new IndexOutOfBoundsException("a field runs past its record");
        }
        long number = decode(zigzag);
        String fault = number < 0 ? " where it must not be negative" : " where at most " + most + " fits";
        return new IndexOutOfBoundsException("a length or an offset is " + number + fault);
    }

    private long readZigzag() {
        // Nearly every length and delta fits one or two bytes.
        int first = data[at];
        if (first >= 0) {
            at++;
            return first;
        }
        int second = data[at + 1];
        if (second >= 0) {
            at += 2;
            return (first & 0x7f) | (second << 7);
        }
        return readWide();
    }

    private long readWide() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = data[at++];
            zigzag |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return zigzag;
            }
        }
        throw new ArithmeticException("a number is longer than ten bytes");
    }

    static void write(long value, ByteArrayOutputStream out) {
        long raw = (value << 1) ^ (value >> 63);
        for (; (raw & ~0x7fL) != 0; raw >>>= 7) {
            out.write((int) (raw | 0x80));
        }
        out.write((int) raw);
    }
}
