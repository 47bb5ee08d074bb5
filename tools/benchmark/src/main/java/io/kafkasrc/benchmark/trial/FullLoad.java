package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.job.Probe;
import io.kafkasrc.benchmark.job.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.runtime.jobgraph.JobGraph;

/**
 * Measures a job that reads as fast as it can. The topic lasts only seconds, so the job is run again and again, and
 * only the middle of each pass counts, once the JVM is warm.
 */
public final class FullLoad {
    // The middle of a pass. Before it the job starts; after it fetching has ended while emitting goes on.
    private static final double FROM_SHARE = 0.15;
    private static final double TO_SHARE = 0.9;
    private static final Duration LONGEST_LEAD_IN = Duration.ofMillis(700);

    private static final Duration POLL = Duration.ofMillis(5);
    private static final Duration BETWEEN_CHECKPOINTS = Duration.ofMillis(30);
    private static final Duration ALLOCATION_SAMPLE = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int BYTES_PER_REPORT = 32 * 1024;

    private final Trial trial;
    private final Consumer<RunningJob> step;
    private final Duration wanted;
    private final WarmUp warmUp;
    private final double valuesPerPass;
    private long nanos;
    private long values;
    private long valuesOfAllPasses;
    private CpuTime cpu = CpuTime.NONE;
    private long allocatedBytes;

    private FullLoad(Trial trial, Duration wanted, Consumer<RunningJob> step) {
        this.wanted = wanted;
        this.trial = trial;
        this.step = step;
        warmUp = new WarmUp(
                trial.effort(), "SSL".equals(trial.order().properties().get("security.protocol")));
        Dataset dataset = trial.dataset();
        valuesPerPass = dataset.committedRecords()
                * dataset.topicCount()
                * dataset.payload().outputsPerRecord();
    }

    /** Records a second, and the process's CPU and allocation per record. */
    public static Map<Figure, Double> throughput(Trial trial) {
        FullLoad load = new FullLoad(trial, trial.effort().measure(), job -> job.idle(POLL));
        load.runPasses(trial.plan(trial.job(), trial.read(Read.Extent.ENDLESS)));
        double valuesPerRecord = trial.dataset().payload().outputsPerRecord();
        double records = load.values / valuesPerRecord;
        return Map.of(
                Figure.THROUGHPUT,
                records * 1e3 / load.nanos,
                Figure.CPU_PER_RECORD,
                (load.cpu.process() - load.cpu.compiler()) / records,
                Figure.ALLOCATION,
                load.allocatedBytes / records,
                Figure.STOCK_FORMAT,
                100 * StockFormatCounters.total() * valuesPerRecord / load.valuesOfAllPasses,
                Figure.COMPILING,
                100 * load.cpu.compilerShare());
    }

    /** The allocation per record in a typical tenth of a second, which leaves out the buffers that a reader makes once. */
    public static Map<Figure, Double> allocation(Trial trial) {
        List<Double> perRecord = new ArrayList<>();
        FullLoad load = new FullLoad(trial, trial.effort().measure(), job -> {
            ThreadMeter allocated = ThreadMeter.allocatedBytes();
            long before = Probe.count();
            job.idle(ALLOCATION_SAMPLE);
            perRecord.add((double) allocated.used() / (double) Math.max(1, Probe.count() - before));
        });
        load.runPasses(trial.plan(trial.job(), trial.read(Read.Extent.ENDLESS)));
        return Map.of(
                Figure.ALLOCATION, Statistics.median(perRecord), Figure.THROUGHPUT, load.values * 1e3 / load.nanos);
    }

    /** How long checkpoints take meanwhile, once their code is warm. They vary widely, so it takes about a hundred. */
    public static Map<Figure, Double> checkpoints(Trial trial) {
        warmUpCheckpoints(trial);
        List<Double> durations = new ArrayList<>();
        FullLoad load = new FullLoad(trial, trial.effort().measure().multipliedBy(3), job -> {
            durations.add(job.checkpoint());
            job.idle(BETWEEN_CHECKPOINTS);
        });
        load.runPasses(trial.plan(trial.job(), trial.read(Read.Extent.ENDLESS)));
        return Map.of(Figure.CHECKPOINT, Statistics.median(durations));
    }

    /** Their code runs so seldom that its time halves over the first few hundred, on either connector. */
    private static void warmUpCheckpoints(Trial trial) {
        Read sample = trial.read(Read.Extent.ENDLESS).of(trial.dataset().sample());
        try (RunningJob job = trial.start(trial.plan(trial.job(), sample, Trial.ONLY_ON_REQUEST), 1)) {
            job.awaitCount(1);
            for (int left = trial.effort().warmUpCheckpoints(); left > 0; left--) {
                job.checkpoint();
            }
        }
    }

    private void runPasses(JobGraph plan) {
        int valuesPerReport =
                Math.max(1, BYTES_PER_REPORT / trial.dataset().payload().bytes());
        trial.profiler().discard();
        Stopwatch total = new Stopwatch();
        while (values == 0 || nanos < wanted.toNanos()) {
            if (total.hasReached(PATIENCE)) {
                throw new IllegalStateException("The topic is read too quickly to measure anything.");
            }
            try (RunningJob job = trial.start(plan, valuesPerReport)) {
                leadIn(job);
                if (hasLoad()) {
                    measure(job);
                }
            }
            valuesOfAllPasses += Probe.count();
        }
    }

    private void leadIn(RunningJob job) {
        job.awaitCount(1);
        Stopwatch flowing = new Stopwatch();
        job.await(() -> Probe.count() >= FROM_SHARE * valuesPerPass || flowing.hasReached(LONGEST_LEAD_IN));
        warmUp.add(flowing.nanos());
        while (hasLoad() && !warmUp.isOver()) {
            Stopwatch idled = new Stopwatch();
            job.idle(POLL);
            warmUp.add(idled.nanos());
        }
    }

    private void measure(RunningJob job) {
        CompilerThreads.giveWay();
        trial.profiler().resume();
        Duration left = wanted.minusNanos(nanos);
        ThreadMeter allocation = ThreadMeter.allocatedBytes();
        CpuTime cpuBefore = CpuTime.soFar();
        values -= Probe.count();
        Stopwatch measured = new Stopwatch();
        do {
            step.accept(job);
        } while (hasLoad() && !measured.hasReached(left));
        nanos += measured.nanos();
        values += Probe.count();
        cpu = cpu.plus(CpuTime.soFar().minus(cpuBefore));
        allocatedBytes += allocation.used();
        trial.profiler().pause();
    }

    private boolean hasLoad() {
        return Probe.count() < TO_SHARE * valuesPerPass;
    }
}
