package io.kafkasrc.benchmark.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.benchmark.workload.Workloads;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.SimpleRecord;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetTest {
    @Test
    void payloadsHaveTheSizeThatTheyDeclare() {
        SoftAssertions softly = new SoftAssertions();
        for (Workload workload : Workloads.select(List.of())) {
            Payload payload = workload.dataset().payload();
            Payload.Generator generator = payload.generator().get();
            Random random = new Random(1);
            double mean = IntStream.range(0, Math.max(1, 100_000 / payload.bytes()))
                    .map(i -> size(generator.next(random, i)))
                    .average()
                    .orElseThrow();
            softly.assertThat(mean).as(payload.name()).isCloseTo(payload.bytes(), withinPercentage(4));
        }
        softly.assertAll();
    }

    @Test
    void logHoldsTheDeclaredRecordsInOrderOfTime(@TempDir Path directory) throws Exception {
        Dataset dataset = Dataset.of(Payloads.strings(100), 20_000).compressed("lz4");
        new LogWriter(dataset).write(0, directory);

        byte[] log = Files.readAllBytes(directory.resolve("00000000000000000000.log"));
        long next = 0;
        long time = Dataset.START_MILLIS;
        for (RecordBatch batch :
                MemoryRecords.readableRecords(ByteBuffer.wrap(log)).batches()) {
            batch.ensureValid();
            for (Record record : batch) {
                assertThat(record.offset()).isEqualTo(next++);
                assertThat(record.timestamp()).isGreaterThanOrEqualTo(time);
                time = record.timestamp();
            }
            assertThat(batch.maxTimestamp()).isEqualTo(time);
        }
        assertThat(next).isEqualTo(dataset.records(0));
        assertThat(time - Dataset.START_MILLIS).isCloseTo(Dataset.SPAN.toMillis(), withinPercentage(1));
    }

    private static int size(SimpleRecord record) {
        int size = (record.key() == null ? 0 : record.key().remaining())
                + (record.value() == null ? 0 : record.value().remaining());
        for (var header : record.headers()) {
            size += header.key().length() + header.value().length;
        }
        return size;
    }
}
