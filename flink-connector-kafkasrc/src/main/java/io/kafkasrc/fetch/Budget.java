package io.kafkasrc.fetch;

import io.kafkasrc.wire.Transport;
import java.util.Collection;

/**
 * Shares a pool's budget among brokers. Room for an answer is reserved before it is asked for. A broker sends an
 * oversized batch whatever it was asked, so one answer at a time may overdraw the budget.
 */
final class Budget {
    /** What the objects that describe one slice take up. For tiny batches that is more than their bytes. */
    static final int SLICE_BYTES = 160;

    private static final int MIN_ANSWER_BYTES = 64 << 10;

    /** Smaller answers leave the reader waiting on round trips; larger ones save no more time. */
    private static final int MAX_ANSWER_BYTES = 8 << 20;

    /** Beside an answer, this fraction of its size is reserved for its slices. */
    private static final int SLICES_FRACTION = 16;

    /** About what an answer spends on a partition beside its batches. */
    private static final int PARTITION_OVERHEAD_BYTES = 96;

    private final BufferPool pool;
    private final Collection<Link> links;

    /** A budget for a live view of the links, which from now on decides what {@code pool} receives. */
    Budget(BufferPool pool, Collection<Link> links) {
        this.pool = pool;
        this.links = links;
        pool.receiveOnly(size -> size <= usualBytes() || taken() <= pool.budget());
    }

    /** A size for answers that lets every broker have one in flight while the reader works on two more. */
    int usualBytes() {
        long share = pool.budget() / (links.size() + 2) * SLICES_FRACTION / (SLICES_FRACTION + 1);
        return (int) Long.highestOneBit(Math.max(MIN_ANSWER_BYTES, Math.min(MAX_ANSWER_BYTES, share)));
    }

    /** The size of answer to ask {@code link} for: less than usual where its slices need the room. */
    int answerBytes(Link link) {
        int bytes = usualBytes();
        while (bytes > MIN_ANSWER_BYTES && bytes * (1 + link.slicesPerByte * SLICE_BYTES) > usualReserve()) {
            bytes /= 2;
        }
        return bytes;
    }

    /** The bytes of batches to ask {@code link} for, so that the whole answer fits {@link #answerBytes}. */
    int batchBytes(Link link) {
        int bytes = answerBytes(link);
        return bytes - Math.min(bytes / 2, bytes / 64 + PARTITION_OVERHEAD_BYTES * link.tracks.size());
    }

    /** How many fetches {@code link} may have in flight: so few that brokers which hang leave the others their share. */
    int depth(Link link) {
        if (!link.takesSeveral()) {
            return 1;
        }
        long share = pool.budget() / usualReserve() / links.size();
        return (int) Math.max(1, Math.min(Transport.MAX_IN_FLIGHT, share));
    }

    /** Whether the reader has no more than one answer left to read. */
    boolean isReaderHungry() {
        return pool.used() - pool.receivingBytes(usualBytes()) <= usualReserve();
    }

    /** What to reserve for the next answer of {@code link}. */
    long reserveFor(Link link) {
        return Math.min(pool.budget(), Math.max(usualReserve(), link.oversize));
    }

    boolean hasRoom(long bytes) {
        return taken() + bytes <= pool.budget();
    }

    /** How many slices may be made of an answer that was given {@code reserved} bytes and takes {@code received}. */
    static long slicesFor(long reserved, int received) {
        return Math.max(reserved - received, reserved / (SLICES_FRACTION + 1)) / SLICE_BYTES;
    }

    private long usualReserve() {
        return (long) usualBytes() + usualBytes() / SLICES_FRACTION;
    }

    private long taken() {
        long reserved = 0;
        for (Link link : links) {
            reserved += link.reserved();
        }
        return pool.used() + Math.max(0, reserved - pool.receivingBytes(usualBytes()));
    }
}
