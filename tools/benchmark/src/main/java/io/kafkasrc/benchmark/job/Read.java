package io.kafkasrc.benchmark.job;

import io.kafkasrc.benchmark.data.Dataset;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/**
 * What a job is to read, and through which connector.
 *
 * @param contender the connector
 * @param dataset the topics
 * @param extent where to start and whether to stop
 * @param properties for Kafka's clients, {@code bootstrap.servers} included
 * @param registryUrl where the schema registry's stand-in listens
 */
public record Read(
        Contender contender, Dataset dataset, Extent extent, Map<String, String> properties, String registryUrl) {

    /** Which records of the topics are read. */
    public enum Extent {
        /** From the first record, unbounded. */
        ENDLESS,
        /** From the first record to the present end. */
        BOUNDED,
        /** From the present end, unbounded. */
        NEW_RECORDS
    }

    public Read of(Dataset other) {
        return new Read(contender, other, extent, properties, registryUrl);
    }

    public Read with(String property, String value) {
        Map<String, String> more = new HashMap<>(properties);
        more.put(property, value);
        return new Read(contender, dataset, extent, more, registryUrl);
    }

    boolean isOurs() {
        return contender == Contender.OURS;
    }

    Properties toProperties() {
        Properties copy = new Properties();
        copy.putAll(properties);
        return copy;
    }
}
