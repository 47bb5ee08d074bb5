package io.kafkasrc.batch;

/** When the CRCs of batches are checked. Either way it is before anything that rests on a batch takes effect. */
public enum CrcCheck {
    /** While scanning. */
    NOW,
    /**
     * Those of uncompressed batches to emit are left to the {@link RecordCursor}. The next fetch goes out sooner, and the
     * check brings each batch into the cache of the thread that is about to read it.
     */
    WHEN_READ,
    /** The user turned {@code check.crcs} off. */
    NEVER
}
