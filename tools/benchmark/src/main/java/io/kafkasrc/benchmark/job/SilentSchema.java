package io.kafkasrc.benchmark.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Tells the {@link Probe} of each record and emits nothing, which leaves only what a connector itself costs. */
final class SilentSchema implements RecordDecoder<String>, KafkaRecordDeserializationSchema<String> {
    private static final long serialVersionUID = 1L;

    private transient Probe.@Nullable Tally tally;

    @Override
    public void open(InitializationContext context) {
        tally = new Probe.Tally();
    }

    @Override
    public void decode(RecordView record, Collector<String> out) {
        RecordView.Bytes value = requireNonNull(record.value());
        count(value.array(), value.offset(), value.length());
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<String> out) {
        count(record.value(), 0, record.value().length);
    }

    @Override
    public TypeInformation<String> getProducedType() {
        return Types.STRING;
    }

    private void count(byte[] bytes, int offset, int length) {
        Probe.Tally open = requireNonNull(tally);
        if (open.wantsText) {
            open.sum(new String(bytes, offset, length, UTF_8));
        }
        open.count();
    }
}
