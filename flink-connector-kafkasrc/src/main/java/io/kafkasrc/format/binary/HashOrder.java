package io.kafkasrc.format.binary;

import java.util.Arrays;

/** Works out the order in which a {@code HashMap} would give its entries, without making one: by bucket, then by age. */
final class HashOrder {
    /** Above this, a {@code HashMap} turns the bucket into a tree, whose order is its own. */
    private static final int LONGEST_BUCKET = 8;

    private int count;
    private int[] hashes = new int[0];
    private int[] entries = new int[0];
    /** For each place in the order: the bucket, then the previous place. */
    private long[] sortKeys = new long[0];

    /** Starts with entries 0 to {@code count - 1}, in that order. */
    void reset(int count) {
        this.count = count;
        if (entries.length < count) {
            hashes = new int[2 * count];
            entries = new int[2 * count];
            sortKeys = new long[2 * count];
        }
        for (int i = 0; i < count; i++) {
            entries[i] = i;
        }
    }

    void setHash(int entry, int hash) {
        hashes[entry] = hash ^ hash >>> 16;
    }

    int[] entries() {
        return entries;
    }

    /** Reorders the entries as putting them into a {@code HashMap} and iterating over it would. */
    void passThroughHashMap(int initialCapacity) {
        int buckets = 1;
        while (buckets < initialCapacity || count > 3L * buckets / 4) {
            buckets *= 2;
        }
        for (int i = 0; i < count; i++) {
            sortKeys[i] = (long) (hashes[entries[i]] & (buckets - 1)) << 32 | i;
        }
        Arrays.sort(sortKeys, 0, count);
        for (int i = 0; i < count; i++) {
            sortKeys[i] = (long) bucket(i) << 32 | entries[(int) sortKeys[i]];
            if (i >= LONGEST_BUCKET && bucket(i) == bucket(i - LONGEST_BUCKET)) {
                throw new Unsure("a map whose keys collide");
            }
        }
        for (int i = 0; i < count; i++) {
            entries[i] = (int) sortKeys[i];
        }
    }

    /** Whether two entries had the same hash in the last pass, as repeated keys do. */
    boolean hasEqualHashes() {
        for (int i = 1; i < count; i++) {
            for (int other = i - 1; other >= 0 && bucket(other) == bucket(i); other--) {
                if (hashes[entries[other]] == hashes[entries[i]]) {
                    return true;
                }
            }
        }
        return false;
    }

    private int bucket(int place) {
        return (int) (sortKeys[place] >>> 32);
    }
}
