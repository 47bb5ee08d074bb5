package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.job.Contender;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;

/**
 * What a trial's JVM is told.
 *
 * @param workload the workload's name
 * @param contender the connector
 * @param checksum whether to take the checksum too
 * @param properties for Kafka's clients
 * @param registryUrl where the schema registry's stand-in listens
 * @param scratch a directory that is removed afterwards
 * @param settings what is the same for all trials of a run
 */
public record TrialOrder(
        String workload,
        Contender contender,
        boolean checksum,
        Map<String, String> properties,
        String registryUrl,
        String scratch,
        Settings settings)
        implements Serializable {

    /**
     * The user's choices.
     *
     * @param effort how long to warm up and measure
     * @param profileEvent async-profiler's event, or empty for no profile
     * @param soak how long the soak lasts
     */
    public record Settings(Effort effort, String profileEvent, Duration soak) implements Serializable {}
}
