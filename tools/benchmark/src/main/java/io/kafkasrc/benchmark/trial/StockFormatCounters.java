package io.kafkasrc.benchmark.trial;

import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A metric reporter that keeps our counters of keys and values that a fast decoder handed to Flink's own format. */
public final class StockFormatCounters implements MetricReporterFactory, MetricReporter {
    private static final List<Counter> COUNTERS = new CopyOnWriteArrayList<>();

    /** The sum over all jobs so far, or NaN if none had such a counter. */
    static double total() {
        return COUNTERS.isEmpty()
                ? Double.NaN
                : (double) COUNTERS.stream().mapToLong(Counter::getCount).sum();
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (name.endsWith("HandedToStockFormat") && metric instanceof Counter counter) {
            COUNTERS.add(counter);
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
}
