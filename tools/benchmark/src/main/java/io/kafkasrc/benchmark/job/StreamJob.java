package io.kafkasrc.benchmark.job;

import java.util.function.Function;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A DataStream job: a source, perhaps some operators, and the probe.
 *
 * @param <T> the type of the source's values
 */
public record StreamJob<T>(
        Reader<T> reader, int parallelism, boolean watermarks, Function<DataStream<T>, DataStream<?>> operators)
        implements Job {

    public static <T> StreamJob<T> of(Reader<T> reader) {
        return new StreamJob<>(reader, 1, false, stream -> stream);
    }

    public StreamJob<T> parallel(int subtasks) {
        return new StreamJob<>(reader, subtasks, watermarks, operators);
    }

    /** Adds watermarks from Kafka's timestamps. */
    public StreamJob<T> withWatermarks() {
        return new StreamJob<>(reader, parallelism, true, operators);
    }

    public StreamJob<T> then(Function<DataStream<T>, DataStream<?>> downstream) {
        return new StreamJob<>(reader, parallelism, watermarks, downstream);
    }

    @Override
    public void addTo(StreamExecutionEnvironment env, Read read) {
        env.setParallelism(parallelism);
        WatermarkStrategy<T> strategy =
                watermarks ? WatermarkStrategy.forMonotonousTimestamps() : WatermarkStrategy.noWatermarks();
        DataStream<?> output = operators.apply(env.fromSource(reader.source(read), strategy, "kafka"));
        output.sinkTo(new ProbeSink<>(Readers::text));
    }

    @Override
    public boolean canBeBounded() {
        return reader.canBeBounded();
    }
}
