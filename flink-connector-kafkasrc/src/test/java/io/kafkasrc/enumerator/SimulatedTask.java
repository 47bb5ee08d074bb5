package io.kafkasrc.enumerator;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.enumerator.Downstream.Emitted;
import io.kafkasrc.reader.KafkaReader;
import io.kafkasrc.reader.ReaderServices;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.Split;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.connector.testutils.source.reader.TestingReaderContext;
import org.apache.flink.connector.testutils.source.reader.TestingReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.testutils.ManuallyTriggeredScheduledExecutorService;
import org.apache.flink.util.Collector;
import org.apache.flink.util.clock.Clock;

/** One attempt of a source task: a real reader, and the two queues between it and the coordinator. */
final class SimulatedTask {
    /** Events and checkpoint triggers, which Flink keeps in the order in which the coordinator sent them. */
    final Queue<Runnable> inbox = new ArrayDeque<>();

    final Queue<SourceEvent> outbox = new ArrayDeque<>();
    final KafkaReader<Emitted> reader;
    final FakeFetcher fetcher;
    private final ManuallyTriggeredScheduledExecutorService timers = new ManuallyTriggeredScheduledExecutorService();
    private final TestingReaderOutput<Emitted> output = new TestingReaderOutput<>() {
        @Override
        public void markIdle() {}

        @Override
        public void markActive() {}
    };

    boolean registered;
    boolean finished;
    EnumeratorEvent.Keep lastKeepSent;

    SimulatedTask(SourceSettings settings, FakeCluster cluster, Clock clock, List<Split> restored) throws Exception {
        TestingReaderContext context = new TestingReaderContext() {
            @Override
            public void sendSourceEventToCoordinator(SourceEvent event) {
                outbox.add(event);
            }
        };
        fetcher = new FakeFetcher(cluster);
        reader = new KafkaReader<>(
                context, settings, new Decoder(), new ReaderServices(fetcher, cluster, timers, clock));
        reader.addSplits(restored);
        reader.start();
    }

    void poll(Consumer<Emitted> downstream) throws Exception {
        finished = reader.pollNext(output) == InputStatus.END_OF_INPUT;
        output.getEmittedRecords().forEach(downstream);
        output.clearEmittedRecords();
    }

    void fireTimers() {
        timers.triggerScheduledTasks();
    }

    private static final class Decoder implements RecordDecoder<Emitted> {
        @Override
        public void decode(RecordView record, Collector<Emitted> out) {
            String content = record.value().toString(StandardCharsets.UTF_8);
            out.collect(
                    new Emitted(new Downstream.Stream(record.topic(), content, record.partition()), record.offset()));
        }

        @Override
        public TypeInformation<Emitted> getProducedType() {
            return TypeInformation.of(Emitted.class);
        }
    }
}
