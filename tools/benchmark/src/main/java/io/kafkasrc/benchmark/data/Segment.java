package io.kafkasrc.benchmark.data;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a partition's first log segment and its indexes, in the broker's file formats. */
final class Segment implements Closeable {
    private static final int INDEX_INTERVAL_BYTES = 4096;
    private static final int BUFFER_BYTES = 64 * 1024;

    private final Path directory;
    private final DataOutputStream log;
    private final DataOutputStream offsetIndex;
    private final DataOutputStream timeIndex;
    private final DataOutputStream abortIndex;
    private int size;
    private int sizeWhenIndexed;
    private long nextOffset;
    private long maxTimestamp = -1;
    private long offsetOfMaxTimestamp;
    private long indexedTimestamp = -1;

    Segment(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
        log = open(0, "log");
        offsetIndex = open(0, "index");
        timeIndex = open(0, "timeindex");
        abortIndex = open(0, "txnindex");
    }

    long nextOffset() {
        return nextOffset;
    }

    void append(ByteBuffer batch, int records, long lastTimestamp) throws IOException {
        nextOffset += records;
        if (lastTimestamp > maxTimestamp) {
            maxTimestamp = lastTimestamp;
            offsetOfMaxTimestamp = nextOffset - 1;
        }
        if (size - sizeWhenIndexed > INDEX_INTERVAL_BYTES) {
            offsetIndex.writeInt(Math.toIntExact(nextOffset - 1));
            offsetIndex.writeInt(size);
            indexTime();
            sizeWhenIndexed = size;
        }
        log.write(batch.array(), batch.arrayOffset(), batch.limit());
        size = Math.addExact(size, batch.limit());
    }

    /** Notes that the marker just appended aborted the transaction that began at this offset. */
    void indexAbort(long producerId, long firstOffset) throws IOException {
        abortIndex.writeShort(0);
        abortIndex.writeLong(producerId);
        abortIndex.writeLong(firstOffset);
        abortIndex.writeLong(nextOffset - 1);
        abortIndex.writeLong(nextOffset);
    }

    /** Ends all but a tiny log with an empty segment, so that the broker never appends to this one or resizes its indexes. */
    @Override
    public void close() throws IOException {
        try (log;
                offsetIndex;
                timeIndex;
                abortIndex) {
            indexTime();
        }
        // The broker keeps every log and abort index open, and 10,000 partitions must fit a usual limit on open files.
        if (Files.size(file(0, "txnindex")) == 0) {
            Files.delete(file(0, "txnindex"));
        }
        if (sizeWhenIndexed == 0) {
            Files.delete(file(0, "index"));
            Files.delete(file(0, "timeindex"));
            return;
        }
        Files.createFile(file(nextOffset, "log"));
        Files.createFile(file(nextOffset, "index"));
        Files.createFile(file(nextOffset, "timeindex"));
    }

    private void indexTime() throws IOException {
        if (maxTimestamp > indexedTimestamp) {
            timeIndex.writeLong(maxTimestamp);
            timeIndex.writeInt(Math.toIntExact(offsetOfMaxTimestamp));
            indexedTimestamp = maxTimestamp;
        }
    }

    private DataOutputStream open(long baseOffset, String suffix) throws IOException {
        return new DataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file(baseOffset, suffix)), BUFFER_BYTES));
    }

    private Path file(long baseOffset, String suffix) {
        return directory.resolve("%020d.%s".formatted(baseOffset, suffix));
    }
}
