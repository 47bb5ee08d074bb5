package io.kafkasrc.wire;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the message formats 0 and 1, which brokers before 4.0 can still hold, with kafka-clients' own reader. */
public final class LegacyRecords {
    private final Class<?> memoryRecords = Linker.recordClass("MemoryRecords");
    private final Class<?> batchClass = Linker.recordClass("RecordBatch");
    private final Class<?> recordClass = Linker.recordClass("Record");
    private final Method parse = Linker.link(() -> memoryRecords.getMethod("readableRecords", ByteBuffer.class));
    private final Method batches = Linker.link(() -> memoryRecords.getMethod("batches"));
    private final Method checkBatch = Linker.link(() -> batchClass.getMethod("ensureValid"));
    private final Method checkRecord = Linker.link(() -> recordClass.getMethod("ensureValid"));
    private final Method offset = Linker.link(() -> recordClass.getMethod("offset"));
    private final Method timestamp = Linker.link(() -> recordClass.getMethod("timestamp"));
    private final Method key = Linker.link(() -> recordClass.getMethod("key"));
    private final Method value = Linker.link(() -> recordClass.getMethod("value"));

    /** One record of an old format. */
    public record Entry(
            long offset,
            long timestamp,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value) {}

    /** Hands over each record in {@code messages}, compressed or not. Damage is an unchecked exception. */
    public void forEach(ByteBuffer messages, Consumer<Entry> action) {
        Linker.link(() -> {
            for (Object batch : (Iterable<?>) batches.invoke(parse.invoke(null, messages))) {
                checkBatch.invoke(batch);
                for (Object record : (Iterable<?>) batch) {
                    checkRecord.invoke(record);
                    action.accept(new Entry(
                            (Long) offset.invoke(record), (Long) timestamp.invoke(record),
                            (ByteBuffer) key.invoke(record), (ByteBuffer) value.invoke(record)));
                }
            }
            return messages;
        });
    }
}
