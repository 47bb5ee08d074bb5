package io.kafkasrc.benchmark.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;

/** Counts the output of the one job that runs in this JVM, and on request sums up its hashes. */
public final class Probe {
    private static final AtomicLong COUNT = new AtomicLong();
    private static final AtomicLong CHECKSUM = new AtomicLong();

    private static volatile int step = 1;
    private static volatile boolean summing;

    private Probe() {}

    /** Prepares for a job whose tasks report after each {@code values} values. */
    public static void countInStepsOf(int values) {
        reset(values, false);
    }

    /** Prepares for a job whose every value goes into the checksum. That is too slow to do while timing. */
    public static void sumUp() {
        reset(1, true);
    }

    public static long count() {
        return COUNT.get();
    }

    /** Independent of the order of the values, since that differs between partitions. */
    public static long checksum() {
        return CHECKSUM.get();
    }

    private static void reset(int newStep, boolean sum) {
        step = newStep;
        summing = sum;
        COUNT.set(0);
        CHECKSUM.set(0);
    }

    /** One task's view of the probe. */
    static final class Tally {
        final boolean wantsText = summing;
        private final int size = step;
        private int unreported;

        void count() {
            if (++unreported == size) {
                COUNT.addAndGet(size);
                unreported = 0;
            }
        }

        void sum(String text) {
            CRC32C crc = new CRC32C();
            crc.update(text.getBytes(UTF_8));
            CHECKSUM.addAndGet(crc.getValue() << 32 ^ text.hashCode());
        }
    }
}
