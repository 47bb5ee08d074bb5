package io.kafkasrc.reader;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.util.Collector;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Decodes one record at a time into a split's output, and tells a bad record from a failure downstream. */
final class Emitter<T> implements Collector<T> {
    private final RecordDecoder<T> decoder;
    private final BadRecords badRecords;
    private @Nullable SourceOutput<T> output;
    private long timestamp;
    private long values;

    /** Remembered here, because a decoder may catch it or wrap it in one of its own. */
    private @Nullable Throwable downstreamFailure;

    Emitter(RecordDecoder<T> decoder, BadRecords badRecords) {
        this.decoder = decoder;
        this.badRecords = badRecords;
    }

    @SuppressWarnings("unchecked") // Every output of a reader is of its type.
    void directTo(SourceOutput<?> splitOutput) {
        output = (SourceOutput<T>) splitOutput;
    }

    /** How many values have been emitted. */
    long values() {
        return values;
    }

    void emit(RecordView record) throws Exception {
        timestamp = record.timestamp();
        try {
            decoder.decode(record, this);
        } catch (Exception e) {
            rethrowDownstreamFailure();
            badRecords.handle(record, e);
        }
        rethrowDownstreamFailure();
    }

    @Override
    public void collect(T value) {
        rethrowDownstreamFailure();
        try {
            requireNonNull(output).collect(value, timestamp);
            values++;
        } catch (Throwable e) {
            downstreamFailure = e;
            throw e;
        }
    }

    private void rethrowDownstreamFailure() {
        if (downstreamFailure != null) {
            ExceptionUtils.rethrow(downstreamFailure);
        }
    }

    @Override
    public void close() {}
}
