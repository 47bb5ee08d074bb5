package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.job.Job;
import io.kafkasrc.benchmark.job.Read;
import io.kafkasrc.benchmark.job.Readers;
import io.kafkasrc.benchmark.job.StreamJob;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Counts per key and window over partitions of uneven density, and watches how far the dense ones fall behind. */
public final class Backfill {
    /** Each partition's share of the records. */
    public static final List<Integer> DENSITIES = List.of(1, 1, 2, 2, 4, 8, 16, 32);

    private static final Duration WINDOW = Duration.ofSeconds(5);
    private static final int KEYS = 1_000;
    private static final AtomicLong PEAK_STATE = new AtomicLong();
    private static final AtomicLong AHEAD = new AtomicLong();

    private Backfill() {}

    /** Its source gives each record's partition, timestamp and key. */
    public static Job job() {
        return StreamJob.of(Readers.<Tuple3<Integer, Long, Integer>>records(
                        Types.TUPLE(Types.INT, Types.LONG, Types.INT),
                        record -> Tuple3.of(
                                record.partition(), record.timestamp(), Math.floorMod(record.offset() * 7_919, KEYS))))
                .withWatermarks()
                .then(events -> events.filter(new AheadCounter())
                        .keyBy(event -> event.f2, Types.INT)
                        .window(TumblingEventTimeWindows.of(WINDOW))
                        .aggregate(new StateCounter()));
    }

    public static Map<Figure, Double> run(Trial trial) {
        try (RunningJob job = trial.start(trial.plan(trial.job(), trial.read(Read.Extent.BOUNDED)), 1)) {
            double duration = job.awaitFinish();
            return Map.of(
                    Figure.WINDOW_STATE,
                    (double) PEAK_STATE.get(),
                    Figure.RUNNING_AHEAD,
                    100.0 * AHEAD.get() / trial.dataset().committedRecords(),
                    Figure.DURATION,
                    duration);
        }
    }

    /** Counts the records that are emitted more than one window ahead of the slowest partition. */
    private static final class AheadCounter implements FilterFunction<Tuple3<Integer, Long, Integer>> {
        private static final long serialVersionUID = 1L;

        private final long[] reached = new long[DENSITIES.size()];

        AheadCounter() {
            Arrays.fill(reached, Dataset.START_MILLIS);
        }

        @Override
        public boolean filter(Tuple3<Integer, Long, Integer> event) {
            reached[event.f0] = event.f1;
            long slowest = Long.MAX_VALUE;
            for (long timestamp : reached) {
                slowest = Math.min(slowest, timestamp);
            }
            if (event.f1 - slowest > WINDOW.toMillis()) {
                AHEAD.incrementAndGet();
            }
            return true;
        }
    }

    /** Flink makes one accumulator for each key and window, and asks for its result when it drops it. */
    private static final class StateCounter implements AggregateFunction<Tuple3<Integer, Long, Integer>, Long, Long> {
        private static final long serialVersionUID = 1L;

        private long open;

        @Override
        public Long createAccumulator() {
            PEAK_STATE.accumulateAndGet(++open, Math::max);
            return 0L;
        }

        @Override
        public Long add(Tuple3<Integer, Long, Integer> event, Long count) {
            return count + 1;
        }

        @Override
        public Long getResult(Long count) {
            open--;
            return count;
        }

        @Override
        public Long merge(Long first, Long second) {
            return first + second;
        }
    }
}
