package io.kafkasrc.api;

/** What to do with a record that the decoder rejects. */
public enum OnBadRecord {
    /** Fail the job, naming the topic, partition and offset. */
    FAIL,
    /** Go on without it, and log and count it. */
    SKIP,
    /** Copy it to the dead-letter topic, and go on. */
    DEAD_LETTER
}
