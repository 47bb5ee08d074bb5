package io.kafkasrc.benchmark.job;

import io.kafkasrc.api.KafkaRecordDeserializationSchema;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A function of a {@code ConsumerRecord}, as a schema for both connectors. */
record RecordSchema<T>(TypeInformation<T> type, SerializableFunction<ConsumerRecord<byte[], byte[]>, T> function)
        implements KafkaRecordDeserializationSchema<T>,
                org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema<T> {

    @Override
    public void open(InitializationContext context) {}

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) {
        out.collect(function.apply(record));
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return type;
    }
}
