package io.kafkasrc.e2e.reading;

import static io.kafkasrc.api.OffsetsInitializer.latest;
import static io.kafkasrc.e2e.TestKafka.bytes;
import static io.kafkasrc.e2e.TestKafka.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.assertj.core.api.AbstractStringAssert;
import org.awaitility.core.ConditionFactory;

/** Runs sources as jobs, and keeps what they emit. */
final class Reads {

    private Reads() {}

    /** A job, and what its source has emitted so far. */
    record Running<T>(JobClient job, Collected<T> output) {
        List<T> values() {
            return output.values();
        }

        /** Waits until exactly these have been emitted, in this order. */
        void awaitValues(List<T> expected) {
            eventually()
                    .until(() -> values().size() >= expected.size()
                            || job.getJobExecutionResult().isDone());
            if (job.getJobExecutionResult().isCompletedExceptionally()) {
                awaitEnd();
            }
            assertThat(values()).isEqualTo(expected);
        }

        List<T> awaitEnd() {
            job.getJobExecutionResult().orTimeout(90, TimeUnit.SECONDS).join();
            return values();
        }

        /** The stack trace that the job ends with. */
        AbstractStringAssert<?> assertFailure() {
            Throwable failure = catchThrowable(this::awaitEnd);
            assertThat(failure).as("the job's failure").isNotNull();
            return assertThat(ExceptionUtils.stringifyException(failure));
        }
    }

    /** Gives the timestamp that Flink has for each value. */
    static final class Timestamps extends ProcessFunction<String, Long> {
        @Override
        public void processElement(String value, Context context, Collector<Long> out) {
            out.collect(context.timestamp());
        }
    }

    /** A source of text that still needs a subscription. */
    static KafkaSourceBuilder<String> strings(TestKafka kafka) {
        return KafkaSource.<String>builder()
                .setBootstrapServers(kafka.bootstrapServers())
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    static KafkaSourceBuilder<String> strings(TestKafka kafka, String topic) {
        return strings(kafka).setTopics(topic);
    }

    static <T> Running<T> start(KafkaSourceBuilder<T> source) {
        return start(TestFlink.env(1), source.build());
    }

    static <T> Running<T> start(StreamExecutionEnvironment env, KafkaSource<T> source) {
        return start(env.fromSource(source, WatermarkStrategy.noWatermarks(), "kafka"));
    }

    static <T> Running<T> start(DataStream<T> stream) {
        Collected<T> output = Collected.from(stream);
        try {
            return new Running<>(stream.getExecutionEnvironment().executeAsync(), output);
        } catch (Exception e) {
            throw new IllegalStateException("The job did not start.", e);
        }
    }

    /** Reads up to the end of the log as it is now. */
    static <T> List<T> readAll(KafkaSourceBuilder<T> source) {
        return start(source.setBounded(latest())).awaitEnd();
    }

    static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(Duration.ofMinutes(1));
    }

    /** The numbers in a range, as text. */
    static List<String> numbered(int from, int until) {
        return IntStream.range(from, until).mapToObj(Integer::toString).toList();
    }

    /** A producer whose open transaction holds {@code value}, in partition 0. */
    static KafkaProducer<byte[], byte[]> inTransaction(TestKafka kafka, String topic, String value) {
        KafkaProducer<byte[], byte[]> producer =
                kafka.producer(Map.of("transactional.id", uniqueName("writer"), "retry.backoff.ms", 10));
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, 0, null, bytes(value)));
        producer.flush();
        return producer;
    }
}
