package io.kafkasrc.benchmark.job;

import java.util.function.Function;
import org.apache.flink.api.connector.source.Source;

/**
 * One way to make values from records, as users of each connector would write it.
 *
 * @param <T> the type of the values
 */
public record Reader<T>(
        Function<Read, Source<T, ?, ?>> ours, Function<Read, Source<T, ?, ?>> apache, boolean canBeBounded) {

    Source<T, ?, ?> source(Read read) {
        return (read.isOurs() ? ours : apache).apply(read);
    }
}
