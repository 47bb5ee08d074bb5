package io.kafkasrc.cluster;

import io.kafkasrc.batch.RecordCursor;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.Fingerprint;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;

/**
 * A topic of a {@link FakeCluster}. The record at offset n has the timestamp 10 n, and {@code content} as its value.
 *
 * @param content shared by a topic and its copies, and by no other
 */
public record FakeTopic(UUID id, String content, List<Log> logs) {

    /** The offsets of one partition. */
    public static final class Log {
        public long start;
        public long end;
        public long inOpenTransaction;
        public boolean leaderless;
    }

    public Log log(int partition) {
        return logs.get(partition);
    }

    /** Adds a partition that holds this many records. */
    public void grow(long records) {
        logs.add(new Log());
        log(logs.size() - 1).end = records;
    }

    /** The same records under another id. */
    public FakeTopic copy(UUID newId) {
        return new FakeTopic(newId, content, new ArrayList<>(logs));
    }

    TopicInfo info() {
        return new TopicInfo(
                id,
                logs.size(),
                IntStream.range(0, logs.size())
                        .filter(partition -> log(partition).leaderless)
                        .boxed()
                        .collect(Collectors.toSet()));
    }

    /** A record batch, as a broker sends it. */
    public byte[] batch(long from, long until) {
        SimpleRecord[] records = LongStream.range(from, until)
                .mapToObj(offset -> new SimpleRecord(10 * offset, content.getBytes(StandardCharsets.UTF_8)))
                .toArray(SimpleRecord[]::new);
        MemoryRecords batch = MemoryRecords.withRecords(from, Compression.NONE, records);
        return Arrays.copyOf(batch.buffer().array(), batch.sizeInBytes());
    }

    public Fingerprint fingerprint(long offset) {
        byte[] batch = batch(offset, offset + 1);
        RecordCursor cursor = new RecordCursor();
        cursor.reset(new TopicPartition("any", 0), batch, 0, batch.length, offset, offset + 1);
        cursor.next();
        return Fingerprint.of(cursor);
    }
}
