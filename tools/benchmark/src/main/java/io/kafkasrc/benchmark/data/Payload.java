package io.kafkasrc.benchmark.data;

import java.util.Random;
import java.util.function.Supplier;
import org.apache.kafka.common.record.SimpleRecord;
import org.jspecify.annotations.Nullable;

/**
 * What the records of a dataset hold.
 *
 * @param name differs between payloads that differ
 * @param bytes the typical size of key, value and headers together
 * @param outputsPerRecord how many values a job gets from a record, on average
 * @param generator makes the generator, which only the process that writes the data needs
 * @param registrySchema the Avro schema that the records name as id 1, if they are in the registry's framing
 */
public record Payload(
        String name,
        int bytes,
        double outputsPerRecord,
        Supplier<Generator> generator,
        @Nullable Supplier<String> registrySchema) {

    Payload(String name, int bytes, Supplier<Generator> generator) {
        this(name, bytes, 1, generator, null);
    }

    /** Makes records. Their timestamps are set later. */
    public interface Generator {
        SimpleRecord next(Random random, int index);
    }
}
