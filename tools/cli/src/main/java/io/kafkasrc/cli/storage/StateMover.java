package io.kafkasrc.cli.storage;

import io.kafkasrc.cli.CommandException;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.InputChannelStateHandle;
import org.apache.flink.runtime.state.InputStateHandle;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.MergedInputChannelStateHandle;
import org.apache.flink.runtime.state.MergedResultSubpartitionStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.OutputStateHandle;
import org.apache.flink.runtime.state.ResultSubpartitionStateHandle;
import org.apache.flink.runtime.state.StateObject;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateBackendHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateBackendHandle.ChangelogStateBackendHandleImpl;
import org.apache.flink.runtime.state.changelog.ChangelogStateHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateHandleStreamImpl;
import org.apache.flink.runtime.state.changelog.inmemory.InMemoryChangelogStateHandle;
import org.apache.flink.runtime.state.filemerging.EmptyFileMergingOperatorStreamStateHandle;

/** Rebuilds an operator's tree of state handles around other files. It never looks at the state itself. */
final class StateMover {
    private final UnaryOperator<StreamStateHandle> files;

    /** {@code files} gives the new home of the bytes behind a handle. */
    StateMover(UnaryOperator<StreamStateHandle> files) {
        this.files = files;
    }

    OperatorState move(OperatorState operator) {
        if (operator.isFullyFinished()) {
            return operator;
        }
        OperatorState moved = Operators.emptyCopy(operator);
        moved.setCoordinatorState(operator.getCoordinatorState());
        operator.getSubtaskStates()
                .forEach((index, subtask) -> moved.putState(index, subtask.isFinished() ? subtask : subtask(subtask)));
        return moved;
    }

    private OperatorSubtaskState subtask(OperatorSubtaskState subtask) {
        return subtask.toBuilder()
                .setManagedOperatorState(operatorStates(subtask.getManagedOperatorState()))
                .setRawOperatorState(operatorStates(subtask.getRawOperatorState()))
                .setManagedKeyedState(each(subtask.getManagedKeyedState().stream(), this::keyed))
                .setRawKeyedState(each(subtask.getRawKeyedState().stream(), this::keyed))
                .setInputChannelState(each(subtask.getInputChannelState().stream(), this::input))
                .setResultSubpartitionState(each(subtask.getResultSubpartitionState().stream(), this::output))
                .build();
    }

    /** With merged checkpoint files, an operator without state has a handle only to own their directories. */
    private StateObjectCollection<OperatorStateHandle> operatorStates(Collection<OperatorStateHandle> handles) {
        return each(
                handles.stream().filter(handle -> !(handle instanceof EmptyFileMergingOperatorStreamStateHandle)),
                handle -> new OperatorStreamStateHandle(
                        handle.getStateNameToPartitionOffsets(), files.apply(handle.getDelegateStateHandle())));
    }

    private KeyedStateHandle keyed(KeyedStateHandle handle) {
        if (handle instanceof KeyGroupsStateHandle groups) {
            StreamStateHandle file = files.apply(groups.getDelegateStateHandle());
            return handle instanceof KeyGroupsSavepointStateHandle
                    ? new KeyGroupsSavepointStateHandle(groups.getGroupRangeOffsets(), file)
                    : new KeyGroupsStateHandle(groups.getGroupRangeOffsets(), file);
        }
        if (handle instanceof IncrementalRemoteKeyedStateHandle incremental) {
            return new IncrementalRemoteKeyedStateHandle(
                    incremental.getBackendIdentifier(),
                    incremental.getKeyGroupRange(),
                    incremental.getCheckpointId(),
                    tables(incremental.getSharedState()),
                    tables(incremental.getPrivateState()),
                    files.apply(incremental.getMetaDataStateHandle()));
        }
        if (handle instanceof ChangelogStateBackendHandle changelog) {
            return new ChangelogStateBackendHandleImpl(
                    changelog.getMaterializedStateHandles().stream()
                            .map(this::keyed)
                            .toList(),
                    changelog.getNonMaterializedStateHandles().stream()
                            .map(this::changes)
                            .toList(),
                    changelog.getKeyGroupRange(),
                    changelog.getCheckpointId(),
                    changelog.getMaterializationID(),
                    changelog.getCheckpointedSize());
        }
        throw unknown(handle);
    }

    private List<HandleAndLocalPath> tables(List<HandleAndLocalPath> tables) {
        return tables.stream()
                .map(table -> HandleAndLocalPath.of(files.apply(table.getHandle()), table.getLocalPath()))
                .toList();
    }

    private ChangelogStateHandle changes(ChangelogStateHandle handle) {
        if (handle instanceof ChangelogStateHandleStreamImpl stream) {
            return new ChangelogStateHandleStreamImpl(
                    stream.getHandlesAndOffsets().stream()
                            .map(part -> Tuple2.of(files.apply(part.f0), part.f1))
                            .toList(),
                    stream.getKeyGroupRange(),
                    stream.getStateSize(),
                    stream.getCheckpointedSize(),
                    stream.getStorageIdentifier());
        }
        if (handle instanceof InMemoryChangelogStateHandle) {
            return handle;
        }
        throw unknown(handle);
    }

    private InputStateHandle input(InputStateHandle handle) {
        if (handle instanceof InputChannelStateHandle one) {
            return new InputChannelStateHandle(
                    one.getSubtaskIndex(),
                    one.getInfo(),
                    files.apply(one.getDelegate()),
                    one.getOffsets(),
                    one.getStateSize());
        }
        if (handle instanceof MergedInputChannelStateHandle all) {
            return new MergedInputChannelStateHandle(
                    all.getSubtaskIndex(),
                    files.apply(all.getDelegate()),
                    all.getStateSize(),
                    all.getSerializedChannelOffsets());
        }
        throw unknown(handle);
    }

    private OutputStateHandle output(OutputStateHandle handle) {
        if (handle instanceof ResultSubpartitionStateHandle one) {
            return new ResultSubpartitionStateHandle(
                    one.getSubtaskIndex(),
                    one.getInfo(),
                    files.apply(one.getDelegate()),
                    one.getOffsets(),
                    one.getStateSize());
        }
        if (handle instanceof MergedResultSubpartitionStateHandle all) {
            return new MergedResultSubpartitionStateHandle(
                    all.getSubtaskIndex(),
                    files.apply(all.getDelegate()),
                    all.getStateSize(),
                    all.getSerializedChannelOffsets());
        }
        throw unknown(handle);
    }

    private static <T extends StateObject> StateObjectCollection<T> each(Stream<T> handles, UnaryOperator<T> move) {
        return new StateObjectCollection<>(handles.map(move).toList());
    }

    static CommandException unknown(StateObject handle) {
        return new CommandException("The input holds a kind of state that this tool cannot copy ("
                + handle.getClass().getSimpleName() + "). Take a savepoint in the canonical format, and use that.");
    }
}
