package io.kafkasrc.api;

/** What to do when a topic has the name of one in state but another id: it was re-created, or is on another cluster. */
public enum OnTopicReplaced {
    /** Keep the offsets if the new topic has the same records at them; otherwise fail. */
    VERIFY,
    /** Keep the offsets without looking. */
    KEEP_OFFSETS,
    /** Read the new topic from its first record. */
    FROM_BEGINNING
}
