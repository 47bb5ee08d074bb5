package io.kafkasrc.api;

import java.io.Serializable;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.util.Collector;

/**
 * Makes zero or more values from a record, without copying it first. Every other way to deserialize is an adapter
 * onto this one.
 *
 * <p>Each reader has its own copy of the decoder and calls it from one thread.
 *
 * @param <T> the type of the values
 */
public interface RecordDecoder<T> extends Serializable, ResultTypeQueryable<T> {

    /** Called once, on the TaskManager, before the first record. */
    default void open(InitializationContext context) throws Exception {}

    /**
     * Decodes one record. An exception makes it a bad record, which {@link OnBadRecord} deals with; values collected
     * before the exception have been emitted. An exception that comes out of {@code out} always fails the job, even
     * if the decoder catches it. So does one caused by the network, such as an unreachable schema registry.
     */
    void decode(RecordView record, Collector<T> out) throws Exception;

    /** Called once, after the last record. */
    default void close() throws Exception {}
}
