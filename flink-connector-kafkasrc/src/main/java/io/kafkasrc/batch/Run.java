package io.kafkasrc.batch;

/**
 * Neighbouring batches of one partition that were checked and can be emitted. It is empty if it only passes offsets that
 * hold nothing to emit.
 *
 * @param start the index of the first batch in the fetched array
 * @param end the index after the last
 * @param packed whether this is a single batch that an {@link Unpacker} must rewrite before it can be walked
 * @param fromOffset records before this offset are not to be emitted
 * @param nextOffset the position once the run has been emitted; records from here on are not to be emitted
 * @param epoch the leader epoch of the batch before {@code nextOffset}, or negative if unknown
 * @param firstTimestamp about the time of the first record, or negative if unknown
 * @param lastTimestamp the latest time in the last batch, or negative if unknown
 */
public record Run(
        int start,
        int end,
        boolean packed,
        long fromOffset,
        long nextOffset,
        int epoch,
        long firstTimestamp,
        long lastTimestamp) {

    /** The bytes that it takes in the fetched array. */
    public int size() {
        return end - start;
    }
}
