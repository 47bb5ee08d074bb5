package io.kafkasrc.batch;

import java.io.ByteArrayOutputStream;

/** Reads Kafka's zigzag variable-length integers from an array. Reading past the array throws, as arrays do. */
final class Varints {
    byte[] data = new byte[0];
    int at;

    int readInt() {
        return Math.toIntExact(readLong());
    }

    long readLong() {
        // Nearly every length and delta fits one or two bytes.
        int first = data[at];
        if (first >= 0) {
            at++;
            return unzigzag(first);
        }
        int second = data[at + 1];
        if (second >= 0) {
            at += 2;
            return unzigzag((first & 0x7f) | (second << 7));
        }
        return readWide();
    }

    private long readWide() {
        long raw = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = data[at++];
            raw |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return unzigzag(raw);
            }
        }
        throw new ArithmeticException("a number is longer than ten bytes");
    }

    private static long unzigzag(long raw) {
        return (raw >>> 1) ^ -(raw & 1);
    }

    /** Reads a length, -1 for null, and checks that so many bytes are left before {@code end}. */
    int readLength(int end) {
        int length = readInt();
        if (length < -1 || Math.max(length, 0) > end - at) {
            throw new IndexOutOfBoundsException("a length of " + length + " bytes does not fit");
        }
        return length;
    }

    static void write(long value, ByteArrayOutputStream out) {
        long raw = (value << 1) ^ (value >> 63);
        for (; (raw & ~0x7fL) != 0; raw >>>= 7) {
            out.write((int) (raw | 0x80));
        }
        out.write((int) raw);
    }
}
