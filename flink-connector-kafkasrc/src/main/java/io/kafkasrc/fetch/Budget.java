package io.kafkasrc.fetch;

import java.util.Collection;

/**
 * Shares a pool's budget among brokers. Room for an answer is reserved before it is asked for. A broker sends an
 * oversized batch whatever it was asked, so one answer at a time may overdraw the budget.
 */
final class Budget {
    /** What the objects that describe one slice take up. For tiny batches that is more than their bytes. */
    static final int SLICE_BYTES = 160;

    private static final int MIN_ANSWER_BYTES = 64 << 10;

    /** From a near broker, answers of this size are still in the processor's cache when read: a tenth less CPU. */
    private static final int NEAR_ANSWER_BYTES = 2 << 20;

    /** Larger answers make up for a longer round trip. */
    private static final int MAX_ANSWER_BYTES = 8 << 20;

    /** Beside an answer, this fraction of its size is reserved for its slices. */
    private static final int SLICES_FRACTION = 16;

    /** Planning a fetch takes time for each partition, so many partitions call for large answers too. */
    private static final int BYTES_PER_PARTITION = 8 << 10;

    private static final double QUICK_MILLIS = 6;
    private static final double SLOW_MILLIS = 16;
    private static final double SMOOTHING = 0.125;

    private final BufferPool pool;
    private final Collection<Link> links;
    private int wantedBytes = MAX_ANSWER_BYTES;
    private double latencyMillis = QUICK_MILLIS;

    /** A budget for a live view of the links, which from now on decides what {@code pool} receives. */
    Budget(BufferPool pool, Collection<Link> links) {
        this.pool = pool;
        this.links = links;
        pool.receiveOnly(size -> size <= usualBytes() || taken() <= pool.budget());
    }

    /** A size for answers that lets every broker have one in flight while the reader works on two more. */
    int usualBytes() {
        long share = pool.budget() / (links.size() + 2) * SLICES_FRACTION / (SLICES_FRACTION + 1);
        return (int) Long.highestOneBit(Math.max(MIN_ANSWER_BYTES, Math.min(wantedBytes, share)));
    }

    /** Learns from how long a broker took over an answer that it did not hold back. */
    void answerTook(long millis) {
        latencyMillis += SMOOTHING * ((double) millis - latencyMillis);
        if (latencyMillis < QUICK_MILLIS || latencyMillis > SLOW_MILLIS) {
            long partitions =
                    links.stream().mapToLong(link -> link.tracks.size()).sum();
            long wanted = latencyMillis < QUICK_MILLIS ? wantedBytes / 2 : wantedBytes * 2L;
            wantedBytes = (int) Math.min(
                    MAX_ANSWER_BYTES, Math.max(wanted, Math.max(NEAR_ANSWER_BYTES, partitions * BYTES_PER_PARTITION)));
            latencyMillis = (QUICK_MILLIS + SLOW_MILLIS) / 2;
        }
    }

    /** The size of answer to ask {@code link} for: less than usual where its slices need the room. */
    int answerBytes(Link link) {
        int bytes = usualBytes();
        while (bytes > MIN_ANSWER_BYTES && bytes * (1 + link.slicesPerByte * SLICE_BYTES) > usualReserve()) {
            bytes /= 2;
        }
        return bytes;
    }

    /** What to reserve for the next answer of {@code link}. */
    long reserveFor(Link link) {
        return Math.min(pool.budget(), Math.max(usualReserve(), link.oversize));
    }

    /** Whether an answer of this size fits the budget, and would not be further ahead of the reader than is of use. */
    boolean hasRoom(long bytes) {
        return taken() + bytes <= Math.min(pool.budget(), (links.size() + 2) * bytes);
    }

    /** How many slices may be made of an answer that was given {@code reserved} bytes and takes {@code received}. */
    static long slicesFor(long reserved, int received) {
        return Math.max(reserved - received, reserved / (SLICES_FRACTION + 1)) / SLICE_BYTES;
    }

    private long usualReserve() {
        return (long) usualBytes() + usualBytes() / SLICES_FRACTION;
    }

    private long taken() {
        long reserved = links.stream().mapToLong(link -> link.reserved).sum();
        return pool.used() + Math.max(0, reserved - pool.receivingBytes(usualBytes()));
    }
}
