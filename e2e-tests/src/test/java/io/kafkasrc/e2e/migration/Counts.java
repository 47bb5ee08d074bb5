package io.kafkasrc.e2e.migration;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.KeyedCount;
import java.lang.reflect.Method;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** The DataStream part of a {@link Leg}: events are counted per user, in keyed state. */
record Counts(Leg leg, StreamExecutionEnvironment env) {
    static final String WITH_UIDS = "uids";
    static final String WITHOUT_UIDS = "no-uids";
    static final String HYBRID = "hybrid";

    void addWithAndWithoutUids() throws ReflectiveOperationException {
        count(events().uid("events"), WITH_UIDS).uid("count");
        count(events(), WITHOUT_UIDS);
    }

    void addHybrid() {
        Source<String, ?, ?> hybrid = HybridSource.builder(source(leg.topic() + Rounds.HISTORY, true))
                .addSource(source(leg.topic(), false))
                .build();
        count(stream(hybrid).uid("hybrid"), HYBRID).uid("hybrid-count");
    }

    private static SingleOutputStreamOperator<String> count(SingleOutputStreamOperator<String> events, String label) {
        SingleOutputStreamOperator<String> counted = events.keyBy(Rounds::userOf, Types.INT)
                .map(new KeyedCount((event, count) -> report(label, event, count)));
        counted.sinkTo(new DiscardingSink<>());
        return counted;
    }

    private DataStreamSource<String> events() throws ReflectiveOperationException {
        return leg.connector() == Leg.Connector.LEGACY ? legacyConsumer() : stream(source(leg.topic(), false));
    }

    private DataStreamSource<String> stream(Source<String, ?, ?> source) {
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), "events", Types.STRING);
    }

    private Source<String, ?, ?> source(String topic, boolean bounded) {
        if (leg.connector() == Leg.Connector.KAFKASRC) {
            var ours = KafkaSource.<String>builder()
                    .setBootstrapServers(leg.brokers())
                    .setTopics(topic)
                    .setValueOnlyDeserializer(new SimpleStringSchema());
            return (bounded ? ours.setBounded(OffsetsInitializer.latest()) : ours).build();
        }
        var apaches = org.apache.flink.connector.kafka.source.KafkaSource.<String>builder()
                .setBootstrapServers(leg.brokers())
                .setTopics(topic)
                .setValueOnlyDeserializer(new SimpleStringSchema());
        var end = org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer.latest();
        return (bounded ? apaches.setBounded(end) : apaches).build();
    }

    /** By reflection, since the Flink and the connector that these tests are compiled against no longer have it. */
    @SuppressWarnings("unchecked")
    private DataStreamSource<String> legacyConsumer() throws ReflectiveOperationException {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", leg.brokers());
        properties.setProperty("group.id", leg.topic());
        properties.setProperty("auto.offset.reset", "earliest");
        properties.setProperty("enable.auto.commit", "false");
        Object consumer = Class.forName("org.apache.flink.streaming.connectors.kafka.FlinkKafkaConsumer")
                .getConstructor(String.class, DeserializationSchema.class, Properties.class)
                .newInstance(leg.topic(), new SimpleStringSchema(), properties);
        Method addSource = Stream.of(StreamExecutionEnvironment.class.getMethods())
                .filter(method -> method.getName().equals("addSource") && method.getParameterCount() == 1)
                .findFirst()
                .orElseThrow();
        return (DataStreamSource<String>) addSource.invoke(env, consumer);
    }

    private static void report(String label, String event, int count) {
        String line = label + " " + Rounds.userOf(event) + " ";
        if (count > 1) {
            Results.change(line + (count - 1), -1);
        }
        Results.change(line + count, 1);
    }
}
