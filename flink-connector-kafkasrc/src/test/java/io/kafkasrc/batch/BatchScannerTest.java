package io.kafkasrc.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchScannerTest {

    @Test
    void logEndingInAnEmptiedBatchIsReadToItsEnd() {
        TestBatches log = new TestBatches(0).add(2, "none", 3).emptied(40);

        TestBatches.Outcome read = TestBatches.read(log.bytes(), 0, Long.MAX_VALUE, List.of());

        assertThat(read.records()).hasSize(3);
        assertThat(read.position()).isEqualTo(log.endOffset());
    }

    @Test
    void producerThatAbortedIsVisibleAgainInItsNextTransaction() {
        TestBatches log = new TestBatches(0)
                .transaction(5, "lz4", false)
                .transaction(5, "none", true)
                .transaction(5, "none", false);

        assertThat(TestBatches.read(log.bytes(), 0, Long.MAX_VALUE, log.aborted).records())
                .containsExactlyElementsOf(log.visible.values());
    }

    @Test
    void uncommittedReadShowsAbortedRecordsButNoMarkers() {
        TestBatches log = new TestBatches(0).transaction(5, "none", false);

        List<String> records =
                TestBatches.read(log.bytes(), 0, Long.MAX_VALUE, List.of()).records();

        assertThat(records)
                .hasSizeGreaterThan(log.visible.size())
                .noneMatch(record -> record.startsWith(log.endOffset() - 1 + " "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void batchThatUnpacksPastTheLimitIsRefused(String codec) {
        ByteBuffer bomb = MemoryRecords.withRecords(Compression.of(codec).build(), new SimpleRecord(new byte[9 << 20]))
                .buffer();

        TestBatches.Outcome read =
                TestBatches.read(Arrays.copyOf(bomb.array(), bomb.limit()), 0, Long.MAX_VALUE, List.of());

        assertThat(read.damage())
                .hasMessageContaining("clicks-3 at offset 0: it unpacks to more than the limit of 8 MB");
    }

    @Test
    void bareSnappyBlockAsLibrdkafkaWritesItIsRead() throws Exception {
        TestBatches log = new TestBatches(0).add(2, "none", 30);
        byte[] plain = log.bytes();
        byte[] block = org.xerial.snappy.Snappy.compress(Arrays.copyOfRange(plain, BatchLayout.RECORDS, plain.length));
        byte[] batch = ByteBuffer.allocate(BatchLayout.RECORDS + block.length)
                .put(plain, 0, BatchLayout.RECORDS)
                .put(block)
                .putInt(BatchLayout.LENGTH, BatchLayout.RECORDS + block.length - BatchLayout.PREFIX)
                .array();
        batch[BatchLayout.ATTRIBUTES + 1] |= 2;
        TestBatches.repairCrcs(batch);

        assertThat(TestBatches.read(batch, 0, Long.MAX_VALUE, List.of()).records())
                .containsExactlyElementsOf(log.visible.values());
    }

    @Test
    void walkingAllocatesNothingPerRecord() {
        TestBatches log = new TestBatches(0);
        IntStream.range(0, 5000).forEach(batch -> log.add(2, "none", 4));
        byte[] bytes = log.bytes();
        RecordCursor cursor = new RecordCursor();
        long allocated = 0;
        int records = 0;
        // The first pass loads classes.
        for (int pass = 0; pass < 2; pass++) {
            long before = BatchPropertiesTest.allocatedBytes();
            records = 0;
            for (Run run : BatchScanner.scan(
                            TestBatches.PARTITION,
                            ByteBuffer.wrap(bytes),
                            0,
                            Long.MAX_VALUE,
                            List.of(),
                            CrcCheck.WHEN_READ)
                    .runs()) {
                cursor.reset(TestBatches.PARTITION, bytes, run);
                while (cursor.next()) {
                    records++;
                }
            }
            allocated = BatchPropertiesTest.allocatedBytes() - before;
        }

        assertThat(records).isEqualTo(20_000);
        assertThat(allocated).isLessThan(2L * records);
    }
}
