package io.kafkasrc.e2e.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.api.KafkaRecordDeserializationSchema;
import java.io.StringReader;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.serialization.Deserializer;

/** The job jar of {@link ClusterTest}: prints the count and the sum of a topic's numbers after each. */
public final class TotalsJob {
    private TotalsJob() {}

    /** Takes the topic, and Kafka's properties as the text of a file. */
    public static void main(String[] args) throws Exception {
        Properties properties = new Properties();
        properties.load(new StringReader(args[1]));
        KafkaSource<Long> source = KafkaSource.<Long>builder()
                .setTopics(args[0])
                .setProperties(properties)
                .setDeserializer(KafkaRecordDeserializationSchema.valueOnly(Digits.class))
                .build();
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "numbers")
                .uid("numbers")
                .map(n -> Tuple2.of(1L, n), Types.<Tuple2<Long, Long>>TUPLE(Types.LONG, Types.LONG))
                .keyBy(totals -> 0)
                .reduce((a, b) -> Tuple2.of(a.f0 + b.f0, a.f1 + b.f1))
                .uid("totals")
                .map(totals -> "totals " + totals.f0 + "," + totals.f1)
                .print();
        env.execute();
    }

    /** Is in the job jar alone. */
    public static final class Digits implements Deserializer<Long> {
        @Override
        public Long deserialize(String topic, byte[] data) {
            return Long.valueOf(new String(data, UTF_8));
        }
    }
}
