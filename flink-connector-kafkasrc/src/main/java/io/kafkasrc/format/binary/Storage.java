package io.kafkasrc.format.binary;

import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * How Flink's binary rows and arrays store the values of one type. Each value has a slot; what does not fit there goes
 * after the slots, and the slot points to it.
 *
 * <p>Flink compares and hashes binary rows by their bytes, so these have to be the very bytes that its own writers
 * give, padding and order included.
 *
 * @param slotSize the size of a slot in an array; in a row it is always a word
 * @param extent how many bytes a value takes after the slots
 */
record Storage(int slotSize, int extent, boolean nullable) {
    static final int WIDE_DECIMAL_SIZE = 16;

    private static final int IN_SLOT = 0;
    private static final int ANY_SIZE = -1;
    private static final int LONGEST_IN_SLOT = 7;
    private static final long IN_SLOT_MARK = 0x80;

    static Storage of(LogicalType type) {
        int extent = switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BINARY, VARBINARY, ARRAY, MAP, MULTISET, ROW -> ANY_SIZE;
            case DECIMAL -> BinaryRowData.isInFixedLengthPart(type) ? IN_SLOT : WIDE_DECIMAL_SIZE;
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                BinaryRowData.isInFixedLengthPart(type) ? IN_SLOT : Long.BYTES;
            default -> {
                if (!BinaryRowData.isInFixedLengthPart(type)) {
                    throw new Unsure("the type " + type);
                }
                yield IN_SLOT;
            }
        };
        return new Storage(BinaryArrayData.calculateFixLengthPartSize(type), extent, type.isNullable());
    }

    boolean isAlwaysInSlot() {
        return extent == IN_SLOT;
    }

    /** A null where the type has none makes a stock row fail downstream, where a binary row would give zero. */
    void checkNullable() {
        if (!nullable) {
            throw new Unsure("a null in a NOT NULL column");
        }
    }

    /** Returns the slot for a cell, having added what does not fit in it to the container at {@code base}. */
    long write(long cell, int base, Workspace workspace) {
        if (extent == IN_SLOT) {
            return cell & Words.mask(slotSize);
        }
        int from = Workspace.start(cell);
        int length = Workspace.length(cell);
        if (extent == ANY_SIZE && length <= Words.PAIR) {
            return writeShort(from, length, base, workspace);
        }
        int size = extent == ANY_SIZE ? length : extent;
        int padded = Words.roundUp(size);
        int to = workspace.allocate(padded);
        byte[] bytes = workspace.bytes();
        Words.put(bytes, to + padded - Long.BYTES, 0);
        System.arraycopy(bytes, from, bytes, to, size);
        return Workspace.range(to - base, length);
    }

    /** Prepares both the slot that holds the value and the one that points to it, so that choosing takes no branch. */
    private static long writeShort(int from, int length, int base, Workspace workspace) {
        long fitsSlot = (length - LONGEST_IN_SLOT - 1L) >> 63;
        int to = workspace.allocate(Words.roundUp(length) & ~(int) fitsSlot);
        byte[] bytes = workspace.bytes();
        long first = Words.firstOfPair(bytes, from, length);
        long second = Words.secondOfPair(bytes, from, length);
        Words.put(bytes, to, first);
        Words.put(bytes, to + Long.BYTES, second);
        return (((IN_SLOT_MARK | length) << 56 | first) & fitsSlot) | (Workspace.range(to - base, length) & ~fitsSlot);
    }

    /** The reverse of {@link #write}: the cell for the slot at {@code index} of the container at {@code base}. */
    long read(int index, int base, Workspace workspace) {
        long slot = Words.get(workspace.bytes(), index);
        if (extent == IN_SLOT) {
            return slot;
        }
        long inSlot = slot >> 63;
        return (Workspace.range(index, (int) (slot >>> 56) & LONGEST_IN_SLOT) & inSlot)
                | ((slot + Workspace.range(base, 0)) & ~inSlot);
    }
}
