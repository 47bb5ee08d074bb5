package io.kafkasrc.format.binary;

import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;

/**
 * Gathers the entries of a map with string keys, and writes them as a binary map: the size of the key array, the key
 * array, and the value array. Entries come out in the order of the {@code HashMap} that the stock formats fill.
 */
public final class MapLayout {
    private static final int DEFAULT_CAPACITY = 16;

    private final ArrayLayout keyLayout;
    private final ArrayLayout valueLayout;
    private final Cells keys = new Cells(0);
    private final Cells values = new Cells(0);
    private final HashOrder order = new HashOrder();
    private int count;

    /** A layout for a MAP or a MULTISET. */
    public MapLayout(LogicalType type) {
        keyLayout = new ArrayLayout(type.getChildren().get(0));
        valueLayout = new ArrayLayout(valueType(type));
    }

    /** The type of the values of a MAP, or of the counts of a MULTISET. */
    public static LogicalType valueType(LogicalType type) {
        return type instanceof MapType map ? map.getValueType() : new IntType(false);
    }

    /** Starts a new map. */
    public void clear() {
        count = 0;
    }

    /** Adds a key's range, and returns the index in {@link #values} that its value goes to. */
    public int addKey(long key) {
        keys.extendTo(count);
        values.extendTo(count);
        keys.set(count, key);
        return count++;
    }

    /** The values gathered so far. */
    public Cells values() {
        return values;
    }

    /** The index of a key's value, or -1. */
    public int indexOf(byte[] key, Workspace workspace) {
        for (int i = 0; i < count; i++) {
            if (workspace.holds(keys.get(i), key)) {
                return i;
            }
        }
        return -1;
    }

    /** Adds the map to the workspace, and returns its range. */
    public long write(Workspace workspace) {
        order.reset(count);
        return writeInOrder(workspace);
    }

    /**
     * As {@link #write}, for a stock format that first fills another {@code HashMap}, of the given initial capacity and
     * with keys that hash their bytes as {@code String} hashes its characters.
     */
    public long writeThroughByteKeys(int capacity, Workspace workspace) {
        order.reset(count);
        byte[] bytes = workspace.bytes();
        for (int i = 0; i < count; i++) {
            int start = Workspace.start(keys.get(i));
            int hash = 0;
            for (int at = start; at < start + Workspace.length(keys.get(i)); at++) {
                hash = 31 * hash + bytes[at];
            }
            order.setHash(i, hash);
        }
        order.passThroughHashMap(capacity);
        return writeInOrder(workspace);
    }

    private long writeInOrder(Workspace workspace) {
        for (int i = 0; i < count; i++) {
            order.setHash(i, workspace.stringHash(keys.get(i)));
        }
        order.passThroughHashMap(DEFAULT_CAPACITY);
        if (order.hasEqualHashes()) {
            throw new Unsure("a map with a repeated key");
        }
        int base = workspace.allocate(Integer.BYTES);
        long keyArray = keyLayout.write(keys, order.entries(), count, workspace);
        valueLayout.write(values, order.entries(), count, workspace);
        Words.putInt(workspace.bytes(), base, Workspace.length(keyArray));
        return workspace.since(base);
    }
}
