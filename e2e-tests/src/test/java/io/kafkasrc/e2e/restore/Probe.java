package io.kafkasrc.e2e.restore;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/** A test's line into one running job: what the job has received, and cues to make it fail. */
final class Probe implements Serializable {
    private static final Map<UUID, Probe> ALL = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();

    /** Each subtask's values, which roll back with its state and so are what an exactly-once sink would hold. */
    final transient Map<Integer, List<String>> values = new ConcurrentHashMap<>();

    final transient AtomicLong checkpoints = new AtomicLong();
    final transient AtomicInteger taskToFail = new AtomicInteger(-1);
    final transient AtomicBoolean failCoordinator = new AtomicBoolean();

    Probe() {
        ALL.put(id, this);
    }

    /** The job's copy is the test's own object. */
    private Object readResolve() {
        return ALL.get(id);
    }

    /** Keeps every value in state, and fails its task on cue. */
    static final class Recorder extends RichMapFunction<String, String>
            implements CheckpointedFunction, CheckpointListener {
        private final Probe probe;
        private transient ListState<String> state;
        private transient List<String> values;

        Recorder(Probe probe) {
            this.probe = probe;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            state = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("values", Types.STRING));
            values = new CopyOnWriteArrayList<>();
            state.get().forEach(values::add);
            probe.values.put(subtask(), values);
        }

        @Override
        public String map(String value) {
            values.add(value);
            return value;
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            state.update(new ArrayList<>(values));
            if (probe.taskToFail.compareAndSet(subtask(), -1)) {
                throw new IllegalStateException("The task fails on cue.");
            }
        }

        @Override
        public void notifyCheckpointComplete(long checkpointId) {
            probe.checkpoints.accumulateAndGet(checkpointId, Math::max);
        }

        private int subtask() {
            return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        }
    }

    /** Any source, with a coordinator that fails on cue. */
    record Fallible<S extends SourceSplit, C>(Source<String, S, C> source, Probe probe)
            implements Source<String, S, C> {
        @Override
        public SplitEnumerator<S, C> createEnumerator(SplitEnumeratorContext<S> context) throws Exception {
            return source.createEnumerator(watched(context));
        }

        @Override
        public SplitEnumerator<S, C> restoreEnumerator(SplitEnumeratorContext<S> context, C state) throws Exception {
            return source.restoreEnumerator(watched(context), state);
        }

        private SplitEnumeratorContext<S> watched(SplitEnumeratorContext<S> context) {
            context.callAsync(
                    () -> probe.failCoordinator.getAndSet(false),
                    (cued, never) -> {
                        if (cued) {
                            throw new IllegalStateException("The coordinator fails on cue.");
                        }
                    },
                    50,
                    50);
            return context;
        }

        @Override
        public SourceReader<String, S> createReader(SourceReaderContext context) throws Exception {
            return source.createReader(context);
        }

        @Override
        public Boundedness getBoundedness() {
            return source.getBoundedness();
        }

        @Override
        public SimpleVersionedSerializer<S> getSplitSerializer() {
            return source.getSplitSerializer();
        }

        @Override
        public SimpleVersionedSerializer<C> getEnumeratorCheckpointSerializer() {
            return source.getEnumeratorCheckpointSerializer();
        }
    }
}
