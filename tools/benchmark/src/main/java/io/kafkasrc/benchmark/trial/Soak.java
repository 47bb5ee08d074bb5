package io.kafkasrc.benchmark.trial;

import static io.kafkasrc.broker.Topics.result;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.kafkasrc.benchmark.job.Probe;
import io.kafkasrc.benchmark.job.Read;
import java.io.File;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;

/**
 * One long job under live load. Its figures are the median of the last third, less that of the first. A leak moves the
 * median; a peak also moves when the producer, which shares the JVM, or the reader is briefly behind.
 */
public final class Soak {
    private static final int RECORDS_PER_SECOND = 200_000;
    private static final int LINGER_MILLIS = 5;
    private static final int SAMPLES = 30;
    private static final Duration CLEAN_UP_INTERVAL = Duration.ofSeconds(5);
    private static final double MB = 1 << 20;

    private Soak() {}

    private record Sample(double heap, double direct, double threads, double sockets) {}

    public static Map<Figure, Double> run(Trial trial) {
        Read read = trial.read(Read.Extent.NEW_RECORDS);
        Duration interval = trial.order().settings().soak().dividedBy(SAMPLES);
        List<Sample> samples = new ArrayList<>();
        LiveLoad load = new LiveLoad(trial, RECORDS_PER_SECOND, LINGER_MILLIS);
        try (load;
                Admin admin =
                        Admin.create(new HashMap<String, Object>(trial.order().properties()));
                RunningJob job = trial.start(trial.plan(trial.job(), read), 100)) {
            job.awaitCount(1);
            while (samples.size() < SAMPLES) {
                long before = Probe.count();
                Stopwatch waited = new Stopwatch();
                while (!waited.hasReached(interval)) {
                    job.idle(interval.compareTo(CLEAN_UP_INTERVAL) < 0 ? interval : CLEAN_UP_INTERVAL);
                    deleteWhatWasRead(admin, requireNonNull(read.properties().get("group.id")));
                }
                job.awaitCount(before + 1);
                samples.add(sample());
            }
        }
        return Map.of(
                Figure.HEAP_GROWTH, growth(samples, Sample::heap),
                Figure.DIRECT_GROWTH, growth(samples, Sample::direct),
                Figure.THREAD_GROWTH, growth(samples, Sample::threads),
                Figure.SOCKET_GROWTH, growth(samples, Sample::sockets));
    }

    private static void deleteWhatWasRead(Admin admin, String group) {
        result(admin.deleteRecords(
                        result(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                                .entrySet()
                                .stream()
                                .collect(toMap(
                                        Map.Entry::getKey,
                                        commit -> RecordsToDelete.beforeOffset(
                                                commit.getValue().offset()))))
                .all());
    }

    private static Sample sample() {
        System.gc();
        Sample sample = new Sample(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MB,
                ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                                .sum()
                        / MB,
                ManagementFactory.getThreadMXBean().getThreadCount(),
                sockets());
        System.out.printf(
                "%,14d records, heap %.1f MB, direct %.1f MB, %.0f threads, %.0f sockets%n",
                Probe.count(), sample.heap, sample.direct, sample.threads, sample.sockets);
        return sample;
    }

    /** NaN where the system has no {@code /proc}. */
    private static double sockets() {
        File[] descriptors = new File("/proc/self/fd").listFiles();
        return descriptors == null
                ? Double.NaN
                : (double) Arrays.stream(descriptors).filter(Soak::isSocket).count();
    }

    private static boolean isSocket(File descriptor) {
        try {
            return Files.readSymbolicLink(descriptor.toPath()).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    private static double growth(List<Sample> samples, ToDoubleFunction<Sample> value) {
        return median(samples.subList(SAMPLES * 2 / 3, SAMPLES), value)
                - median(samples.subList(0, SAMPLES / 3), value);
    }

    private static double median(List<Sample> samples, ToDoubleFunction<Sample> value) {
        return Statistics.percentile(samples.stream().mapToDouble(value), 50);
    }
}
