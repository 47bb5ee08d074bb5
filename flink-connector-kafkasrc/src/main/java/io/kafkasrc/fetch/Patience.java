package io.kafkasrc.fetch;

/** How long brokers may hold a fetch for which they have no records. Those that arrive end the wait at once. */
public enum Patience {
    /** Feeds are likely to be opened at short notice, and would have to wait for the fetch. */
    BRIEF,
    /** As {@code fetch.max.wait.ms} says, since the reader needs to hear that partitions are silent. */
    USUAL,
    /** Longer once all partitions are silent, unless the user set a wait. */
    LONG
}
