package io.kafkasrc.api;

/** What to do when a topic that was asked for by name does not exist. */
public enum OnMissingTopic {
    /** Fail the job, naming the topic. */
    FAIL,
    /** Read the others, and this one once it exists. */
    WAIT
}
