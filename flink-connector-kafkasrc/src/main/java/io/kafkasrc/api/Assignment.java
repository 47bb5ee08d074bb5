package io.kafkasrc.api;

/** How partitions are dealt out to readers. */
public enum Assignment {
    /** Counts differ by one at most, each topic is spread, and partitions stay where they were if they can. */
    BALANCED,
    /** Partition n of every topic goes to the same reader. */
    CO_PARTITIONED
}
