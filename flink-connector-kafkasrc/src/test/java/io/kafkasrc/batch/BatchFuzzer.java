package io.kafkasrc.batch;

import io.kafkasrc.wire.PartitionAnswer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Jazzer's target for fetched bytes: whatever they hold, reading them gives records or a {@link CorruptBatchException}. */
public final class BatchFuzzer {
    private static final int LONGEST_SEED = 4000;

    private BatchFuzzer() {}

    /** Writes small logs of every format and codec, for the fuzzer to start from. */
    public static void fuzzerInitialize(String[] corpus) throws IOException {
        for (int seed = 0; seed < 600; seed++) {
            byte[] log = TestBatches.random(seed, seed % 3 == 0).bytes();
            if (log.length <= LONGEST_SEED) {
                Files.write(Path.of(corpus[0], "seed-" + seed), log);
            }
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        byte[] log = input.clone();
        TestBatches.repairCrcs(log);
        List<PartitionAnswer.Aborted> aborted =
                log.length % 2 == 0 ? List.of() : List.of(new PartitionAnswer.Aborted(1, 2));
        TestBatches.read(log, log.length % 3, Long.MAX_VALUE, aborted);
    }
}
