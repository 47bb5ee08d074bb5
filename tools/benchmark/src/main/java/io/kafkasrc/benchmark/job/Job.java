package io.kafkasrc.benchmark.job;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A Flink job that reads Kafka and hands its output to the {@link Probe}. */
public interface Job {
    void addTo(StreamExecutionEnvironment env, Read read);

    /** False if the job's interface has no way to stop; it then gives one value per record. */
    default boolean canBeBounded() {
        return true;
    }
}
