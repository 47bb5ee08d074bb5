package io.kafkasrc.batch;

import java.io.ByteArrayOutputStream;

/** Reads Kafka's zigzag variable-length integers from an array. Reading past the array throws, as arrays do. */
final class Varints {
    byte[] data = new byte[0];
    int at;

    int readInt() {
        // Nearly every length and delta fits one or two bytes.
        int raw = data[at];
        if (raw >= 0) {
            at++;
        } else if (data[at + 1] >= 0) {
            raw = (raw & 0x7f) | (data[at + 1] << 7);
            at += 2;
        } else {
            return Math.toIntExact(readWide());
        }
        return (raw >>> 1) ^ -(raw & 1);
    }

    long readLong() {
        return data[at] >= 0 || data[at + 1] >= 0 ? readInt() : readWide();
    }

    private long readWide() {
        long raw = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = data[at++];
            raw |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return (raw >>> 1) ^ -(raw & 1);
            }
        }
        throw new ArithmeticException("a number is longer than ten bytes");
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
