package io.kafkasrc.benchmark.trial;

import java.util.Collection;
import java.util.stream.DoubleStream;

/** Summaries of measurements. Of none, they are NaN. */
public final class Statistics {
    private Statistics() {}

    public static double median(Collection<Double> values) {
        return percentile(values.stream().mapToDouble(Double::doubleValue), 50);
    }

    /** Interpolates between the two nearest values. */
    static double percentile(DoubleStream values, double percent) {
        double[] sorted = values.sorted().toArray();
        if (sorted.length == 0) {
            return Double.NaN;
        }
        double rank = (sorted.length - 1) * percent / 100;
        double below = sorted[(int) rank];
        return below + (sorted[(int) Math.ceil(rank)] - below) * (rank % 1);
    }
}
