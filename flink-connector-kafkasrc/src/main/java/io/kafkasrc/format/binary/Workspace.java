package io.kafkasrc.format.binary;

import java.util.Arrays;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;

/**
 * One array that holds a copy of the record and, after it, everything built from it.
 *
 * <p>The copy costs a few nanoseconds and buys two things: parsers may read whole words past the record's end, and any
 * value is a <i>range</i> of this one array: its start and length, packed in a long.
 */
public final class Workspace {
    /** How far past the end of anything here it is safe to read and, at the very end, to write. */
    private static final int SLACK = 32;

    private static final int INITIAL_SIZE = 4 << 10;
    private static final int LARGEST_SIZE_KEPT = 4 << 20;
    private static final int LARGEST_SIZE = 512 << 20;

    private byte[] bytes = new byte[INITIAL_SIZE];
    private MemorySegment[] segments = {MemorySegmentFactory.wrap(bytes)};
    private int end;

    /** Packs a start and a length. */
    public static long range(int start, int length) {
        return (long) start << 32 | length;
    }

    /** Where a range starts. */
    public static int start(long range) {
        return (int) (range >>> 32);
    }

    /** How long a range is. */
    public static int length(long range) {
        return (int) range;
    }

    /** Where a range ends. */
    public static int end(long range) {
        return start(range) + length(range);
    }

    /** The array. Whatever adds to the workspace may replace it; the old one keeps what it had. */
    public byte[] bytes() {
        return bytes;
    }

    /** Forgets everything, and gives back the memory that an unusually large record took. */
    public void clear() {
        end = 0;
        if (bytes.length > LARGEST_SIZE_KEPT) {
            replace(new byte[INITIAL_SIZE]);
        }
    }

    /** Starts anew with a record at index 0, followed by a word of zeros and room to read on. */
    public byte[] load(byte[] source, int offset, int length) {
        clear();
        allocate(length + SLACK);
        System.arraycopy(source, offset, bytes, 0, length);
        Words.put(bytes, length, 0);
        return bytes;
    }

    /** Adds a copy of some bytes, and returns its range. */
    public long add(byte[] source, int offset, int length) {
        int start = allocate(length);
        System.arraycopy(source, offset, bytes, start, length);
        return range(start, length);
    }

    /** Adds {@code size} bytes of unknown content, and returns where they start. */
    public int allocate(int size) {
        int start = end;
        if (size > bytes.length - SLACK - start) {
            grow((long) start + size + SLACK);
        }
        end = start + size;
        return start;
    }

    /** Adds {@code size} zeros, a whole number of words. */
    int allocateZeros(int size) {
        int start = allocate(size);
        Words.zero(bytes, start, size);
        return start;
    }

    /** The range of all that was added from {@code start} on. */
    long since(int start) {
        return range(start, end - start);
    }

    /** The hash code that a range has as Flink's {@code StringData}. */
    int stringHash(long range) {
        return BinarySegmentUtils.hash(segments, start(range), length(range));
    }

    /** Whether a range holds the given bytes. */
    public boolean holds(long range, byte[] expected) {
        return Arrays.equals(bytes, start(range), start(range) + length(range), expected, 0, expected.length);
    }

    /** Copies out a row that a {@link RowLayout} wrote here. */
    public BinaryRowData toRow(long range, int arity) {
        byte[] copy = Arrays.copyOfRange(bytes, start(range), start(range) + length(range));
        BinaryRowData row = new BinaryRowData(arity);
        row.pointTo(MemorySegmentFactory.wrap(copy), 0, copy.length);
        return row;
    }

    private void grow(long needed) {
        if (needed > LARGEST_SIZE) {
            throw new Unsure("a very large row");
        }
        replace(Arrays.copyOf(bytes, (int) Math.min(LARGEST_SIZE, Math.max(needed, 2L * bytes.length))));
    }

    private void replace(byte[] larger) {
        bytes = larger;
        segments = new MemorySegment[] {MemorySegmentFactory.wrap(larger)};
    }
}
