package io.kafkasrc.api;

/** What to do when the next record of a partition is no longer in the log. */
public enum OnDataLoss {
    /** Fail the job, naming the partition and the gap. */
    FAIL,
    /** Resume at the oldest record left, and log and count the gap. */
    CONTINUE
}
