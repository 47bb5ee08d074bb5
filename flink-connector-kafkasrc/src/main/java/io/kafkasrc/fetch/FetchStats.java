package io.kafkasrc.fetch;

import io.kafkasrc.wire.ClientVersion;
import java.util.function.LongSupplier;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.Avg;
import org.apache.kafka.common.metrics.stats.Max;
import org.apache.kafka.common.metrics.stats.Meter;
import org.apache.kafka.common.metrics.stats.Min;
import org.apache.kafka.common.metrics.stats.SampledStat;
import org.apache.kafka.common.metrics.stats.WindowedCount;
import org.apache.kafka.common.metrics.stats.WindowedSum;

/** Figures about fetching. Where {@code KafkaConsumer} has the same figure, it has the same name and meaning. */
public final class FetchStats implements AutoCloseable {
    private static final String GROUP = "consumer-fetch-manager-metrics";

    private final Metrics metrics = new Metrics();
    private final Sensor bytes = distribution("fetch-size", summed("bytes-consumed"));
    private final Sensor records = distribution("records-per-request", summed("records-consumed"));
    private final Sensor latency = distribution("fetch-latency", counted("fetch"));
    private final Sensor throttle = distribution("fetch-throttle-time", metrics.sensor("throttle"));
    private final Sensor lag = distribution("records-lag", metrics.sensor("lag"));
    private final Sensor lead = metrics.sensor("lead");
    private final Sensor commits = distribution("commit-latency", counted("commit"));
    private volatile LongSupplier bufferedBytes = () -> 0;
    private volatile int unreachableBrokers;
    private volatile double bytesPerOffset;
    private long totalBytes;
    private long totalOffsets;

    /** Figures that are all zero or unknown so far. */
    public FetchStats() {
        lead.add(metrics.metricName("records-lead-min", GROUP), new Min());
        constant("version", ClientVersion.number());
        constant("commit-id", ClientVersion.commitId());
        constant("start-time-ms", System.currentTimeMillis());
    }

    private void constant(String name, Object value) {
        metrics.addMetric(metrics.metricName(name, GROUP), (Gauge<Object>) (config, now) -> value);
    }

    private Sensor summed(String name) {
        return meter(name, new WindowedSum());
    }

    private Sensor counted(String name) {
        return meter(name, new WindowedCount());
    }

    private Sensor meter(String name, SampledStat stat) {
        Sensor sensor = metrics.sensor(name);
        sensor.add(
                new Meter(stat, metrics.metricName(name + "-rate", GROUP), metrics.metricName(name + "-total", GROUP)));
        return sensor;
    }

    private Sensor distribution(String name, Sensor sensor) {
        sensor.add(metrics.metricName(name + "-avg", GROUP), new Avg());
        sensor.add(metrics.metricName(name + "-max", GROUP), new Max());
        return sensor;
    }

    /** The registry of the client metrics, to which the connections add theirs. */
    public Metrics clientMetrics() {
        return metrics;
    }

    /** The bytes that fetched and decompressed data takes up now. */
    public long bufferedBytes() {
        return bufferedBytes.getAsLong();
    }

    /** How many brokers are needed but cannot be reached. */
    public int unreachableBrokers() {
        return unreachableBrokers;
    }

    /** The bytes that an offset has taken on the broker, on average; zero before the first. */
    public double bytesPerOffset() {
        return bytesPerOffset;
    }

    void fetched(long byteCount, long recordCount, long latencyMillis, int throttleMillis) {
        totalBytes += byteCount;
        totalOffsets += recordCount;
        bytesPerOffset = (double) totalBytes / (double) Math.max(1, totalOffsets);
        bytes.record((double) byteCount);
        records.record((double) recordCount);
        latency.record((double) latencyMillis);
        throttle.record(throttleMillis);
    }

    /** After a fetch, the furthest that a partition is from its log's end, and the nearest, if known, to its start. */
    void positioned(long largestLag, long smallestLead) {
        lag.record((double) largestLag);
        if (smallestLead != Long.MAX_VALUE) {
            lead.record((double) smallestLead);
        }
    }

    /** Any thread: the group has taken a commit. */
    public void committed(long latencyMillis) {
        commits.record((double) latencyMillis);
    }

    void measureBuffers(LongSupplier measure) {
        bufferedBytes = measure;
    }

    void unreachable(int brokers) {
        unreachableBrokers = brokers;
    }

    @Override
    public void close() {
        metrics.close();
    }
}
