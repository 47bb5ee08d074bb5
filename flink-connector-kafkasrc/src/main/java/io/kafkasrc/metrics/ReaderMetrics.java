package io.kafkasrc.metrics;

import io.kafkasrc.fetch.FetchStats;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.KafkaMetric;

/** The metrics of one reader. Counters are moved once per burst of records, and gauges are worked out when read. */
public final class ReaderMetrics {
    private static final long UNDEFINED = -1;

    /** Those of {@code KafkaConsumer}'s metrics that mean something without a group membership. */
    private static final List<String> CLIENT_METRICS = List.of(
            "bytes-consumed-rate",
            "bytes-consumed-total",
            "records-consumed-rate",
            "records-consumed-total",
            "records-lag-max",
            "records-lead-min",
            "records-per-request-avg",
            "fetch-rate",
            "fetch-total",
            "fetch-latency-avg",
            "fetch-latency-max",
            "fetch-size-avg",
            "fetch-size-max",
            "fetch-throttle-time-avg",
            "fetch-throttle-time-max",
            "commit-rate",
            "commit-total",
            "commit-latency-avg",
            "commit-latency-max",
            "version",
            "commit-id",
            "start-time-ms",
            "connection-count",
            "connection-creation-rate",
            "connection-creation-total",
            "connection-close-rate",
            "connection-close-total",
            "successful-authentication-total",
            "failed-authentication-total",
            "successful-reauthentication-total",
            "failed-reauthentication-total",
            "failed-authentication-rate",
            "failed-reauthentication-rate",
            "successful-authentication-rate",
            "successful-reauthentication-rate",
            "successful-authentication-no-reauth-total",
            "reauthentication-latency-avg",
            "reauthentication-latency-max",
            "incoming-byte-rate",
            "incoming-byte-total",
            "outgoing-byte-rate",
            "outgoing-byte-total",
            "request-rate",
            "request-total",
            "response-rate",
            "response-total",
            "network-io-rate",
            "network-io-total",
            "request-size-avg",
            "request-size-max",
            "select-rate",
            "select-total",
            "io-time-ns-avg",
            "io-time-ns-total",
            "io-wait-time-ns-avg",
            "io-wait-time-ns-total",
            "io-ratio",
            "io-wait-ratio");

    private final MetricGroup group;
    private final FetchStats fetching;
    private final Counter recordsIn;
    private final Counter bytesIn;
    private final Counter badRecords;
    private final Counter commitsSucceeded;
    private final Counter commitsFailed;
    private final Counter recordsLost;
    private final Counter gaps;
    private final Counter lateRecords;
    private final Map<TopicPartition, Registered> splits = new ConcurrentHashMap<>();
    private volatile long fetchEventTimeLag = UNDEFINED;

    private record Registered(SplitGauges split, MetricGroup group) {}

    /** Registers the reader's metrics, and those of its Kafka client if {@code withClientMetrics}. */
    public ReaderMetrics(SourceReaderMetricGroup operator, FetchStats fetching, boolean withClientMetrics) {
        this.fetching = fetching;
        group = operator.addGroup("KafkaSourceReader");
        recordsIn = operator.getIOMetricGroup().getNumRecordsInCounter();
        bytesIn = operator.getIOMetricGroup().getNumBytesInCounter();
        badRecords = operator.getNumRecordsInErrorsCounter();
        commitsSucceeded = group.counter("commitsSucceeded", new ThreadSafeSimpleCounter());
        commitsFailed = group.counter("commitsFailed", new ThreadSafeSimpleCounter());
        recordsLost = group.counter("recordsLost");
        gaps = group.counter("gaps");
        lateRecords = group.counter("lateRecordsOfNewPartitions");
        operator.setPendingRecordsGauge(this::pendingRecords);
        operator.setPendingBytesGauge(() -> Math.round(pendingRecords() * fetching.bytesPerOffset()));
        operator.gauge("currentFetchEventTimeLag", () -> fetchEventTimeLag);
        group.gauge("bufferedBytes", fetching::bufferedBytes);
        group.gauge("unreachableBrokers", fetching::unreachableBrokers);
        group.gauge(
                "watermarkHolder",
                () -> watermarkHolder()
                        .map(split -> split.partition().toString())
                        .orElse(""));
        // Many reporters, Prometheus among them, take only numbers.
        group.gauge(
                "watermarkHolderPartition",
                () -> watermarkHolder()
                        .map(split -> split.partition().partition())
                        .orElse(-1));
        group.gauge("idlePartitions", () -> splits().filter(SplitGauges::isIdle).count());
        if (withClientMetrics) {
            MetricGroup client = group.addGroup("KafkaConsumer");
            CLIENT_METRICS.forEach(name -> client.gauge(name, () -> clientMetric(fetching, name)));
            client.gauge("assigned-partitions", () -> (double) splits.size());
        }
    }

    /** Looked up at each reading, since the connections' metrics are replaced when credentials change. */
    private static Object clientMetric(FetchStats fetching, String name) {
        return fetching.clientMetrics().metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals(name))
                .findAny()
                .map(KafkaMetric::metricValue)
                .orElse(0.0);
    }

    private Stream<SplitGauges> splits() {
        return splits.values().stream().map(Registered::split);
    }

    private long pendingRecords() {
        return splits().mapToLong(SplitGauges::lag).sum();
    }

    private Optional<SplitGauges> watermarkHolder() {
        return splits().filter(SplitGauges::holdsEventTime).min(Comparator.comparingLong(SplitGauges::timestamp));
    }

    /** Registers a split's gauges, in place of any that its partition had. */
    public void add(SplitGauges split) {
        remove(split.partition());
        MetricGroup own = group.addGroup("topic", split.partition().topic())
                .addGroup("partition", Integer.toString(split.partition().partition()));
        own.gauge("currentOffset", split::currentOffset);
        own.gauge("committedOffset", split::committedOffset);
        own.gauge("recordsLag", split::lag);
        splits.put(split.partition(), new Registered(split, own));
    }

    /** Removes the gauges of a split that the reader no longer has. */
    public void remove(TopicPartition partition) {
        Registered registered = splits.remove(partition);
        // Flink has no public way to remove a metric, but closing its group does.
        if (registered != null && registered.group() instanceof AbstractMetricGroup<?> closeable) {
            closeable.close();
        }
    }

    /** Records were read, the last of them {@code fetchLagMillis} older than the fetch that brought it. */
    public void read(int records, long fetchLagMillis) {
        recordsIn.inc(records);
        fetchEventTimeLag = fetchLagMillis;
    }

    public void readBytes(int bytes) {
        bytesIn.inc(bytes);
    }

    public void badRecord() {
        badRecords.inc();
    }

    /** A gap of {@code offsets} was passed over. */
    public void gap(long offsets) {
        gaps.inc();
        recordsLost.inc(offsets);
    }

    public void lateRecords(long records) {
        lateRecords.inc(records);
    }

    /** Any thread: the group has taken a commit. */
    public void commitSucceeded(long latencyMillis) {
        commitsSucceeded.inc();
        fetching.committed(latencyMillis);
    }

    /** Any thread. */
    public void commitFailed() {
        commitsFailed.inc();
    }
}
