package io.kafkasrc.e2e;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/**
 * What a stream has given so far. Tests use this in place of Flink's collecting sink, which takes the shared TaskManager
 * down when its job fails or is cancelled before the sink has opened.
 */
public record Collected<T>(UUID id) {
    private static final Map<UUID, Queue<Object>> VALUES = new ConcurrentHashMap<>();

    /** Ends {@code stream} in a sink. The caller starts the job. */
    public static <T> Collected<T> from(DataStream<T> stream) {
        UUID id = UUID.randomUUID();
        VALUES.put(id, new ConcurrentLinkedQueue<>());
        stream.filter(value -> VALUES.get(id).add(value)).sinkTo(new DiscardingSink<>());
        return new Collected<>(id);
    }

    /** Runs the job to its end, and returns all that {@code stream} gave. */
    public static <T> List<T> all(DataStream<T> stream) throws Exception {
        Collected<T> collected = from(stream);
        stream.getExecutionEnvironment().execute();
        List<T> values = collected.values();
        VALUES.remove(collected.id);
        return values;
    }

    /** The same, for the changes of a query. */
    public static List<Row> all(StreamTableEnvironment tables, String query) throws Exception {
        return all(tables.toChangelogStream(tables.sqlQuery(query)));
    }

    @SuppressWarnings("unchecked")
    public List<T> values() {
        return (List<T>) new ArrayList<>(VALUES.get(id));
    }
}
