package io.kafkasrc.batch;

/**
 * Neighbouring batches of one partition that are to be emitted. It is empty if it only passes offsets that
 * hold nothing to emit.
 *
 * @param start the index of the first batch in the fetched array
 * @param end the index after the last
 * @param form what is left to do before its records can be trusted and walked
 * @param fromOffset records before this offset are not to be emitted
 * @param nextOffset the position once the run has been emitted; records from here on are not to be emitted
 * @param epoch the leader epoch of the batch before {@code nextOffset}, or negative if unknown
 * @param firstTimestamp about the time of the first record, or negative if unknown
 * @param lastTimestamp the latest time in the last batch, or negative if unknown
 */
public record Run(
        int start,
        int end,
        Form form,
        long fromOffset,
        long nextOffset,
        int epoch,
        long firstTimestamp,
        long lastTimestamp) {

    /** What is left to do with a run. */
    public enum Form {
        READY,
        /** The cursor must check the CRCs. */
        UNCHECKED,
        /** It is a single batch that an {@link Unpacker} must rewrite. */
        PACKED
    }

    /** Whether it must be unpacked. */
    public boolean packed() {
        return form == Form.PACKED;
    }

    /** The bytes that it takes in the fetched array. */
    public int size() {
        return end - start;
    }
}
