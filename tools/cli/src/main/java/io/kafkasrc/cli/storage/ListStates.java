package io.kafkasrc.cli.storage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.OperatorBackendSerializationProxy;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.RegisteredOperatorStateBackendMetaInfo;
import org.apache.flink.runtime.state.SnappyStreamCompressionDecorator;
import org.apache.flink.runtime.state.StreamCompressionDecorator;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.apache.flink.util.function.FunctionWithException;

/** The elements of an operator's list state, read without the serializers that its header names. */
public final class ListStates {
    /** From this version on, the header goes on with whether the elements are compressed. */
    private static final int VERSION_WITH_COMPRESSION = 6;

    private static final OperatorStateHandle.Mode DEALT_OUT = OperatorStateHandle.Mode.SPLIT_DISTRIBUTE;

    private ListStates() {}

    /** The names of the states that any subtask of {@code operator} has. */
    public static Set<String> names(OperatorState operator) {
        return operator.getStates().stream()
                .flatMap(subtask -> subtask.getManagedOperatorState().stream())
                .flatMap(handle -> handle.getStateNameToPartitionOffsets().keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** What {@code parser} makes of each element of the state {@code name}. It gets the element's bytes and no more. */
    public static <T> List<T> read(
            OperatorSubtaskState subtask, String name, FunctionWithException<byte[], T, IOException> parser)
            throws IOException {
        List<T> elements = new ArrayList<>();
        for (OperatorStateHandle handle : subtask.getManagedOperatorState()) {
            OperatorStateHandle.StateMetaInfo state =
                    handle.getStateNameToPartitionOffsets().get(name);
            if (state == null) {
                continue;
            }
            NavigableSet<Long> borders = new TreeSet<>(Set.of(handle.getStateSize()));
            handle.getStateNameToPartitionOffsets()
                    .values()
                    .forEach(any -> Arrays.stream(any.getOffsets()).forEach(borders::add));
            try (FSDataInputStream in = handle.openInputStream()) {
                DataInput header = new DataInputStream(in);
                boolean compressed = header.readInt() >= VERSION_WITH_COMPRESSION && header.readBoolean();
                for (long offset : state.getOffsets()) {
                    in.seek(offset);
                    byte[] stored = in.readNBytes(
                            Math.toIntExact(Objects.requireNonNullElse(borders.higher(offset), offset) - offset));
                    elements.add(parser.apply(compressed ? decompress(stored) : stored));
                }
            }
        }
        return elements;
    }

    /** Each element is whole frames of one stream, so it unpacks by itself behind that stream's opening. */
    private static byte[] decompress(byte[] frames) throws IOException {
        StreamCompressionDecorator snappy = SnappyStreamCompressionDecorator.INSTANCE;
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        snappy.decorateWithCompression(stream).close();
        stream.write(frames);
        try (InputStream in = snappy.decorateWithCompression(new ByteArrayInputStream(stream.toByteArray()))) {
            return in.readAllBytes();
        }
    }

    /** A list state of byte arrays, alone in its handle and held in the savepoint's metadata. */
    public static OperatorStateHandle write(String name, List<byte[]> elements) throws IOException {
        BytePrimitiveArraySerializer serializer = BytePrimitiveArraySerializer.INSTANCE;
        DataOutputSerializer out = new DataOutputSerializer(1024);
        var description = new RegisteredOperatorStateBackendMetaInfo<>(name, serializer, DEALT_OUT);
        new OperatorBackendSerializationProxy(List.of(description.snapshot()), List.of(), false).write(out);
        long[] offsets = new long[elements.size()];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = out.length();
            serializer.serialize(elements.get(i), out);
        }
        return new OperatorStreamStateHandle(
                Map.of(name, new OperatorStateHandle.StateMetaInfo(offsets, DEALT_OUT)), inline(out.getCopyOfBuffer()));
    }

    /** A handle whose bytes are held in the savepoint's metadata. */
    public static ByteStreamStateHandle inline(byte[] bytes) {
        return new ByteStreamStateHandle(UUID.randomUUID().toString(), bytes);
    }
}
