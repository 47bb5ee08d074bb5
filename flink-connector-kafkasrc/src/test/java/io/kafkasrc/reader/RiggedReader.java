package io.kafkasrc.reader;

import static java.util.stream.Collectors.toMap;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.batch.Run;
import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.cluster.FakeTopic;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.fetch.Delivery;
import io.kafkasrc.fetch.Feed;
import io.kafkasrc.fetch.FetchStats;
import io.kafkasrc.fetch.Fetcher;
import io.kafkasrc.fetch.LogStatus;
import io.kafkasrc.fetch.Patience;
import io.kafkasrc.fetch.Slice;
import io.kafkasrc.plan.Given;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.testutils.source.reader.TestingReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.testutils.ManuallyTriggeredScheduledExecutorService;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.metrics.groups.GenericMetricGroup;
import org.apache.flink.runtime.metrics.groups.InternalSourceReaderMetricGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.runtime.metrics.util.TestingMetricRegistry;
import org.apache.flink.streaming.api.operators.source.TimestampsAndWatermarks;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.Collector;
import org.apache.flink.util.clock.ManualClock;
import org.apache.kafka.common.TopicPartition;

/**
 * A real reader on Flink's real watermark logic, with a manual clock and fetches that the test dictates. It reads the
 * topic "clicks", in which offset n has the timestamp 10 n.
 */
final class RiggedReader {
    private static final long STEP_MILLIS = 100;

    final FakeCluster cluster = new FakeCluster();
    final FakeTopic topic = cluster.create("clicks", 4, 0);
    final List<Long> emitted = new ArrayList<>();
    final Map<String, Metric> metrics = new HashMap<>();
    final TestingReaderContext context;
    final KafkaReader<Long> reader;
    long watermark = Long.MIN_VALUE;
    boolean idle;

    /** While false, as under back-pressure, nothing is heard from the broker. */
    boolean fetching = true;

    private final ManualClock clock = new ManualClock(1);
    private final ManuallyTriggeredScheduledExecutorService timers = new ManuallyTriggeredScheduledExecutorService();
    private final Map<Integer, Split> splits = new HashMap<>();
    private final ScriptedFetcher fetcher = new ScriptedFetcher();
    private final TimestampsAndWatermarks<Long> eventTime;
    private final ReaderOutput<Long> output;
    private long checkpoints;

    RiggedReader(WatermarkStrategy<Long> strategy, Duration idleTimeout) throws Exception {
        this(strategy, new SourceSettings.Flow(1 << 20, idleTimeout, null, null));
    }

    RiggedReader(WatermarkStrategy<Long> strategy, SourceSettings.Flow flow) throws Exception {
        TestingMetricRegistry registry = TestingMetricRegistry.builder()
                .setRegisterConsumer((metric, name, group) -> metrics.put(group.getMetricIdentifier(name), metric))
                .setUnregisterConsumer((metric, name, group) -> metrics.remove(group.getMetricIdentifier(name)))
                .build();
        context = new TestingReaderContext(
                new Configuration(),
                InternalSourceReaderMetricGroup.mock(new GenericMetricGroup(registry, null, "source")));
        eventTime = TimestampsAndWatermarks.createProgressiveEventTimeLogic(
                strategy,
                context.metricGroup(),
                null,
                STEP_MILLIS,
                clock,
                clock,
                UnregisteredMetricGroups.createUnregisteredTaskMetricGroup().getIOMetricGroup());
        Operator operator = new Operator();
        output = eventTime.createMainOutput(operator, operator);
        SourceSettings usual = new Given().topics("clicks").settings();
        reader = new KafkaReader<>(
                context,
                new SourceSettings(
                        usual.scan(), usual.policies(), flow, new SourceSettings.Commits(true, null), usual.client()),
                new Offsets(),
                new ReaderServices(fetcher, cluster, timers, clock));
        reader.start();
        poll();
    }

    static Split split(int partition, int generation, Position position, Long stop) {
        return new Split(
                new TopicPartition("clicks", partition),
                null,
                generation,
                position,
                stop == null ? null : new Offset.At(stop),
                Split.Origin.ASSIGNED);
    }

    /** Hands over these partitions, from their start. With none, it only says that the reader has all it will get. */
    void assign(int... partitions) throws Exception {
        for (int partition : partitions) {
            add(split(partition, 0, Position.at(0), null));
        }
        keep();
    }

    void add(Split split) {
        splits.put(split.partition().partition(), split);
        output.createOutputForSplit(split.splitId());
        reader.addSplits(List.of(split));
    }

    void remove(int partition) throws Exception {
        splits.remove(partition);
        keep();
    }

    private void keep() throws Exception {
        reader.handleSourceEvents(new EnumeratorEvent.Keep(
                splits.values().stream().collect(toMap(Split::partition, Split::generation)),
                Map.of(),
                Set.of(),
                true));
        poll();
    }

    /** Extends a partition to {@code end}, and reads that without letting any time pass. */
    void write(int partition, long end) throws Exception {
        topic.log(partition).end = end;
        fetcher.fetch();
        poll();
    }

    /** Lets time pass, with its fetches, timers and periodic watermarks. */
    void pass(Duration time) throws Exception {
        for (long left = time.toMillis(); left > 0; left -= STEP_MILLIS) {
            clock.advanceTime(Duration.ofMillis(STEP_MILLIS));
            fetcher.fetch();
            timers.triggerPeriodicScheduledTasks();
            timers.triggerNonPeriodicScheduledTasks();
            poll();
            eventTime.emitImmediateWatermark(0);
        }
    }

    /** Takes a checkpoint, completes it, and lets its commit run. */
    List<Split> checkpoint() throws Exception {
        List<Split> state = reader.snapshotState(++checkpoints);
        reader.notifyCheckpointComplete(checkpoints);
        timers.triggerAll();
        return state;
    }

    /** Extends a partition to {@code end}, and polls only until the first of the new records are out. */
    void startReading(int partition, long end) throws Exception {
        topic.log(partition).end = end;
        fetcher.fetch();
        for (int before = emitted.size(); emitted.size() == before; ) {
            reader.pollNext(output);
        }
    }

    long metric(String name) {
        Metric metric = metrics.get("source." + name);
        return metric instanceof Counter counter
                ? counter.getCount()
                : ((Number) ((Gauge<?>) metric).getValue()).longValue();
    }

    void poll() throws Exception {
        InputStatus status;
        do {
            status = reader.pollNext(output);
        } while (status == InputStatus.MORE_AVAILABLE);
    }

    private final class ScriptedFetcher implements Fetcher {
        private final Map<Feed, Long> positions = new HashMap<>();
        private final Map<Feed, Long> quietSince = new HashMap<>();
        private final Queue<Delivery> deliveries = new ArrayDeque<>();
        private final FetchStats stats = new FetchStats();

        void fetch() {
            positions.keySet().removeIf(Feed::isClosed);
            if (fetching) {
                positions.replaceAll(this::fetch);
            }
        }

        private long fetch(Feed feed, long from) {
            FakeTopic.Log log = topic.log(feed.partition().partition());
            if (log.leaderless) {
                feed.lose(false);
                quietSince.remove(feed);
                return from;
            }
            long now = clock.relativeTimeMillis();
            long until = Math.min(log.end, feed.stop());
            if (until > from) {
                byte[] batch = topic.batch(from, until);
                deliveries.add(
                        Slice.of(feed, batch, new Run(0, batch.length, Run.Form.READY, from, until, 0, -1, -1), 0));
                quietSince.remove(feed);
            }
            feed.confirm(new LogStatus(log.end, log.end, now - quietSince.computeIfAbsent(feed, same -> now), now));
            return until;
        }

        @Override
        public void open(List<Feed> feeds) {
            feeds.forEach(feed -> positions.put(feed, feed.from()));
        }

        @Override
        public Delivery poll() {
            return deliveries.poll();
        }

        @Override
        public FetchStats stats() {
            return stats;
        }

        @Override
        public void listen(Runnable onDelivery, IntConsumer afterStep) {}

        @Override
        public void prepare() {}

        @Override
        public void setPatience(Patience patience) {}

        @Override
        public void close() {}
    }

    private final class Operator
            implements PushingAsyncDataInput.DataOutput<Long>, TimestampsAndWatermarks.WatermarkUpdateListener {
        @Override
        public void emitRecord(StreamRecord<Long> record) {
            emitted.add(record.getValue());
        }

        @Override
        public void emitWatermark(Watermark mark) {
            watermark = mark.getTimestamp();
        }

        @Override
        public void emitWatermarkStatus(WatermarkStatus status) {
            idle = status.isIdle();
        }

        @Override
        public void emitLatencyMarker(LatencyMarker marker) {}

        @Override
        public void emitRecordAttributes(RecordAttributes attributes) {}

        @Override
        public void updateIdle(boolean isIdle) {}

        @Override
        public void updateCurrentEffectiveWatermark(long mark) {}

        @Override
        public void updateCurrentSplitWatermark(String splitId, long mark) {}

        @Override
        public void splitFinished(String splitId) {}
    }

    private static final class Offsets implements RecordDecoder<Long> {
        @Override
        public void decode(RecordView record, Collector<Long> out) {
            out.collect(record.offset());
        }

        @Override
        public TypeInformation<Long> getProducedType() {
            return Types.LONG;
        }
    }
}
