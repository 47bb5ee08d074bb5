package io.kafkasrc.benchmark.job;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.function.SerializableFunction;

/** The end of every job: it tells the {@link Probe} of each value, and drops it. */
record ProbeSink<T>(SerializableFunction<T, String> text) implements Sink<T> {
    @Override
    public SinkWriter<T> createWriter(WriterInitContext unused) {
        Probe.Tally tally = new Probe.Tally();
        return new SinkWriter<>() {
            @Override
            public void write(T value, Context context) {
                if (tally.wantsText) {
                    tally.sum(text.apply(value));
                }
                tally.count();
            }

            @Override
            public void flush(boolean endOfInput) {}

            @Override
            public void close() {}
        };
    }
}
