package io.kafkasrc.format.avro;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Utf8;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;

/**
 * A cursor over one record in Avro's binary encoding, in a {@link Workspace}. What it refuses, the stock format would
 * refuse too, but only after allocating whatever the record declares.
 */
final class AvroInput {
    private static final int DEEPEST_NESTING = 200;
    /** Nulls and empty records take no bytes, so a record may have this many more items than bytes. */
    private static final int SPARE_ITEMS = 1 << 16;

    private static final int LONGEST_INT = 5;
    private static final int LONGEST_LONG = 10;

    final Workspace workspace = new Workspace();
    private byte[] bytes = workspace.bytes();
    private int position;
    private int end;
    private long itemsLeft;
    private int depth;

    void start(byte[] source, int offset, int length) {
        bytes = workspace.load(source, offset, length);
        position = 0;
        end = length;
        itemsLeft = (long) length + SPARE_ITEMS;
        depth = 0;
    }

    /** Has {@code reader} read a value from {@code encoded} instead of the record. */
    void readFrom(byte[] encoded, AvroReader reader, Cells cells, int index) throws BadRecordException {
        int recordPosition = position;
        int recordEnd = end;
        position = Workspace.start(workspace.add(encoded, 0, encoded.length));
        end = position + encoded.length;
        bytes = workspace.bytes();
        reader.read(this, cells, index);
        position = recordPosition;
        end = recordEnd;
    }

    boolean readBoolean() throws BadRecordException {
        return bytes[advance(1)] == 1;
    }

    int readInt() throws BadRecordException {
        int zigzag = (int) readVarint(LONGEST_INT);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    long readLong() throws BadRecordException {
        long zigzag = readVarint(LONGEST_LONG);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** The bits of a float or a double. */
    long readBits(int size) throws BadRecordException {
        return Words.get(bytes, advance(size), size);
    }

    /** Which of {@code count} branches of a union, or symbols of an enum, follows. */
    int readChoice(int count) throws BadRecordException {
        int choice;
        byte first = bytes[position];
        if ((first & 0x81) == 0) {
            advance(1);
            choice = first >> 1;
        } else {
            choice = readInt();
        }
        if (choice < 0 || choice >= count) {
            throw new Unsure("a union branch or enum symbol that the schema does not have");
        }
        return choice;
    }

    /** The range of a string or of bytes. */
    long readBytes() throws BadRecordException {
        int first = bytes[position];
        int second = bytes[position + 1];
        int continues = first >> 7;
        if (((second & continues & 0x80) | (first & 1)) != 0) {
            return readFixed(readLong());
        }
        // A length under 8 KB, in one byte or two.
        advance(1 - continues);
        return readFixed(((first & 0x7F) | ((second << 7) & continues)) >> 1);
    }

    long readFixed(long length) throws BadRecordException {
        if (length < 0 || length > end - position) {
            throw malformed("declares a value of " + length + " bytes where " + (end - position) + " are left");
        }
        position += (int) length;
        return Workspace.range(position - (int) length, (int) length);
    }

    /** The range of a string that is checked to be UTF-8. */
    long readString() throws BadRecordException {
        long range = readBytes();
        Utf8.check(bytes, Workspace.start(range), position);
        return range;
    }

    /** How many items of an array or a map follow; none ends it. {@code jump} passes over blocks that give their size. */
    int readBlock(boolean jump) throws BadRecordException {
        long count = readLong();
        while (jump && count < 0) {
            readBytes();
            count = readLong();
        }
        if (count < 0) {
            readLong();
            count = -count;
        }
        if (count < 0 || count > itemsLeft) {
            throw malformed("declares a block of " + count + " items, more than it can hold");
        }
        itemsLeft -= count;
        return (int) count;
    }

    /** Counts the nesting that only a recursive schema can make deep. */
    void enterRecord() throws BadRecordException {
        if (++depth > DEEPEST_NESTING) {
            throw malformed("nests records more than " + DEEPEST_NESTING + " deep");
        }
    }

    void leaveRecord() {
        depth--;
    }

    private long readVarint(int longest) throws BadRecordException {
        long word = Words.get(bytes, position);
        int length = Words.firstFlagged(~word & Words.HIGH_BITS) + 1;
        if (length > Math.min(longest, Long.BYTES)) {
            return readLongVarint(longest);
        }
        advance(length);
        // Closes the gaps between the groups of 7 bits: within pairs of bytes, then fours, then all eight.
        long bits = word & -1L >>> (Long.SIZE - length * Byte.SIZE);
        bits = (bits & 0x007F007F007F007FL) | (bits & 0x7F007F007F007F00L) >>> 1;
        bits = (bits & 0x00003FFF00003FFFL) | (bits & 0x3FFF00003FFF0000L) >>> 2;
        return (bits & 0x000000000FFFFFFFL) | (bits & 0x0FFFFFFF00000000L) >>> 4;
    }

    private long readLongVarint(int longest) throws BadRecordException {
        long value = 0;
        for (int i = 0; i < longest; i++) {
            byte next = bytes[advance(1)];
            value |= (next & 0x7FL) << (7 * i);
            if (next >= 0) {
                return value;
            }
        }
        throw malformed("has a number of more than " + longest + " bytes");
    }

    /** Returns the position before. */
    private int advance(int size) throws BadRecordException {
        int start = position;
        position = start + size;
        if (position > end) {
            throw malformed("ends before its last field");
        }
        return start;
    }

    private static BadRecordException malformed(String fault) {
        return new BadRecordException(
                "The Avro record " + fault + ". Check that it was written with the table's schema and format.", null);
    }
}
