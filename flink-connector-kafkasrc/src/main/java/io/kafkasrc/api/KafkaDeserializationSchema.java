package io.kafkasrc.api;

import java.io.Serializable;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The schema of {@code FlinkKafkaConsumer}, for programs that pass one to {@link KafkaRecordDeserializationSchema#of}.
 *
 * @param <T> the type of the values
 */
public interface KafkaDeserializationSchema<T> extends Serializable, ResultTypeQueryable<T> {
    /** Called once, on the TaskManager, before the first record. */
    default void open(InitializationContext context) throws Exception {}

    /** Never called, here as in Apache's {@code KafkaSource}. To end a read, give it stop offsets. */
    boolean isEndOfStream(T nextElement);

    /** The value of one record, or null to drop it. */
    @Nullable
    T deserialize(ConsumerRecord<byte[], byte[]> record) throws Exception;

    /** Makes zero or more values from one record. */
    default void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) throws Exception {
        T value = deserialize(record);
        if (value != null) {
            out.collect(value);
        }
    }
}
