package io.kafkasrc.fetch;

/** How far a partition has been fetched in record time, and how many bytes a stretch of that time takes. */
final class Pace {
    /** Enough for a first look at a partition whose batches are of Kafka's default size. */
    static final int PROBE_BYTES = 64 << 10;

    /** What {@link #bytesUntil} gives where time stands still. */
    static final long WITHOUT_BOUND = Integer.MAX_VALUE;

    private static final int MIN_TURN_BYTES = 4 << 10;
    private static final int MAX_TURN_BYTES = 1 << 30;

    private boolean measured;
    private long time = -1;
    private double millisPerByte;
    private int turnBytes = PROBE_BYTES;
    private boolean stuck;

    /** Whether any records were fetched yet. */
    boolean isMeasured() {
        return measured;
    }

    /** Whether it has a place in time: it has timestamps, and its last turn got somewhere. */
    boolean isOrdered() {
        return time >= 0 && !stuck;
    }

    /** The timestamp reached. It can go back, so that one stray timestamp does not park the partition. */
    long time() {
        return time;
    }

    /** The least that is worth asking for: a broker sends nothing if the next batch does not fit. */
    int turnBytes() {
        return turnBytes;
    }

    /** The time that {@code bytes} more would reach. */
    double timeAfter(long bytes) {
        return (double) time + millisPerByte * (double) bytes;
    }

    /** The bytes up to {@code horizon}; without bound if time stands still here, and none if it is already past. */
    long bytesUntil(double horizon) {
        if (time > horizon) {
            return 0;
        }
        return millisPerByte == 0
                ? WITHOUT_BOUND
                : (long) Math.min((double) WITHOUT_BOUND, Math.max(1, (horizon - (double) time) / millisPerByte));
    }

    /** A fetch gave {@code bytes} of records between two timestamps. */
    void fetched(long bytes, int largestBatch, long firstTimestamp, long lastTimestamp) {
        measured = true;
        stuck = false;
        turnBytes = (int) Math.min(MAX_TURN_BYTES, Math.max(MIN_TURN_BYTES, largestBatch * 3L / 2));
        if (lastTimestamp >= 0) {
            // A single sparse record spans no time by itself, so the stretch starts where the last one ended.
            long since = time >= 0 && time <= lastTimestamp ? Math.min(time, firstTimestamp) : firstTimestamp;
            millisPerByte = (double) Math.max(0, lastTimestamp - since) / (double) bytes;
            time = lastTimestamp;
        }
    }

    /** A fetch gave nothing although records are there: other partitions filled it, or the next batch is larger. */
    void passedOver() {
        turnBytes = (int) Math.min(MAX_TURN_BYTES, turnBytes * 2L);
    }

    /** A fetch that had room gave nothing although the log goes on, so others must not wait for this partition. */
    void stuck() {
        stuck = true;
    }
}
