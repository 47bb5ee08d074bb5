package io.kafkasrc.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BatchPropertiesTest {
    private static final long NO_STOP = Long.MAX_VALUE;

    @Property(seed = "1", tries = 400)
    void anyLogReadsBackBetweenAnyStartAndStop(@ForAll long seed) {
        TestBatches log = TestBatches.random(seed, true);
        Random random = new Random(seed);
        long from = random.nextLong(log.endOffset());
        long stop = random.nextLong(from + 1, log.endOffset() + 1);

        TestBatches.Outcome read = TestBatches.read(log.bytes(), from, stop, log.aborted);

        assertThat(read.damage()).isNull();
        assertThat(read.records())
                .containsExactlyElementsOf(log.visible.subMap(from, stop).values());
        assertThat(read.position()).isEqualTo(stop);
    }

    @Property(seed = "2", tries = 400)
    void cutOffLogGivesItsWholeBatchesAndAPositionToGoOnFrom(@ForAll long seed) {
        TestBatches log = TestBatches.random(seed, true);
        byte[] bytes = log.bytes();
        int length = 1 + new Random(seed).nextInt(bytes.length - 1);

        TestBatches.Outcome read = TestBatches.read(Arrays.copyOf(bytes, length), 0, NO_STOP, log.aborted);

        boolean firstBatchIsWhole = log.starts.size() > 1 && length >= log.starts.get(1);
        assertThat(read.damage() == null).isEqualTo(firstBatchIsWhole);
        assertThat(read.position() > 0).isEqualTo(firstBatchIsWhole);
        assertThat(read.records())
                .containsExactlyElementsOf(log.visible.headMap(read.position()).values());
    }

    @Property(seed = "3", tries = 1000)
    void damagedByteNeverGivesAWrongRecord(@ForAll long seed) {
        TestBatches log = TestBatches.random(seed, true);
        Random random = new Random(seed);
        byte[] bytes = log.bytes();
        int batch = random.nextInt(log.starts.size());
        int start = log.starts.get(batch);
        int size = (batch + 1 < log.starts.size() ? log.starts.get(batch + 1) : bytes.length) - start;
        // No checksum covers the base offset, so damage there cannot be seen by any reader.
        int at = random.nextInt(BatchLayout.LENGTH, random.nextBoolean() ? Math.min(size, BatchLayout.RECORDS) : size);
        bytes[start + at] ^= (byte) (1 + random.nextInt(255));

        TestBatches.Outcome read = TestBatches.read(bytes, 0, NO_STOP, log.aborted);

        assertThat(read.records())
                .containsExactlyElementsOf(log.visible.headMap(read.position()).values());
        if (at >= BatchLayout.MAGIC) {
            assertThat(read.damage()).hasMessageContaining("clicks-3 at offset " + read.position());
        }
    }

    @Property(seed = "4", tries = 2000)
    void damageBehindAValidCrcIsAClearErrorOrRecordsInBoundedMemory(@ForAll long seed) {
        TestBatches log = TestBatches.random(seed, false);
        Random random = new Random(seed);
        byte[] bytes = log.bytes();
        for (int i = random.nextInt(3); i >= 0; i--) {
            int at = Math.min(
                    bytes.length - 1,
                    log.starts.get(random.nextInt(log.starts.size())) + random.nextInt(BatchLayout.RECORDS + 40));
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt() : random.nextBoolean() ? 0xff : 0x7f);
        }
        TestBatches.repairCrcs(bytes);

        long before = allocatedBytes();
        TestBatches.Outcome read = TestBatches.read(bytes, 0, NO_STOP, log.aborted);

        assertThat(allocatedBytes() - before).isLessThan(32 << 20);
        assertThat(read.records().stream().map(record -> Long.valueOf(record.split(" ")[0])))
                .isSorted()
                .doesNotHaveDuplicates();
        if (read.damage() != null) {
            assertThat(read.damage()).hasMessageContaining("clicks-3 at offset ");
        }
    }

    static long allocatedBytes() {
        return ((com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean())
                .getCurrentThreadAllocatedBytes();
    }
}
