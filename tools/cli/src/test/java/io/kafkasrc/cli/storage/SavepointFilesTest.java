package io.kafkasrc.cli.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.cli.Main;
import io.kafkasrc.cli.Run;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.checkpoint.channel.InputChannelInfo;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.checkpoint.metadata.MetadataSerializers;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.InputChannelStateHandle;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateBackendHandle.ChangelogStateBackendHandleImpl;
import org.apache.flink.runtime.state.changelog.ChangelogStateHandleStreamImpl;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every command that writes a savepoint. */
class SavepointFilesTest {
    /** The state of legacy-clicks-1 after 205 records, as FlinkKafkaConsumer 3.4.0 wrote it on Flink 1.20. */
    private static final byte[] LEGACY_ELEMENT =
            HexFormat.of().parseHex("57019bc2ebef0202016c65676163792d636c69636bf300000000000000cc");

    private static final KeyGroupRange GROUPS = KeyGroupRange.of(0, 0);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 6})
    void copyKeepsTheMetadataVersionAndOutlivesItsInput(int version) throws IOException {
        StreamStateHandle table = file("table", "rows");
        var incremental = new IncrementalRemoteKeyedStateHandle(
                UUID.randomUUID(),
                GROUPS,
                1,
                List.of(HandleAndLocalPath.of(table, "1.sst")),
                List.of(HandleAndLocalPath.of(table, "2.sst")),
                file("meta", "columns"));
        var changes = new ChangelogStateHandleStreamImpl(
                List.of(Tuple2.of(file("log", "changes"), 0L)), GROUPS, 7, 7, "filesystem");
        Path input = write(
                version,
                OperatorSubtaskState.builder()
                        .setManagedKeyedState(new ChangelogStateBackendHandleImpl(
                                List.of(incremental), List.of(changes), GROUPS, 1, 1, 0))
                        .setInputChannelState(StateObjectCollection.singleton(new InputChannelStateHandle(
                                new InputChannelInfo(0, 0), file("channel", "in flight"), List.of(0L)))));
        byte[] before = Files.readAllBytes(input.resolve("_metadata"));

        assertThat(convert(input, output(), "--new-uid", "clicks").status()).isZero();

        assertThat(input.resolve("_metadata")).hasBinaryContent(before);
        FileUtils.deleteDirectory(input.toFile());
        Path moved = Files.move(output(), folder.resolve("moved"));
        Savepoint copy = Savepoint.read(moved.toString());
        assertThat(copy.version()).isEqualTo(version);
        List<String> contents = new ArrayList<>();
        copy.operators().forEach(new StateMover(handle -> readInto(contents, handle))::move);
        assertThat(contents).containsExactly("rows", "rows", "columns", "changes", "in flight");
        assertThat(moved.toFile().list()).hasSize(5);
        assertThat(Run.of("savepoint", "inspect", moved.toString(), "--source", "clicks")
                        .out())
                .contains("state of kafkasrc")
                .containsPattern("legacy-clicks +1 +205");
    }

    @Test
    void savepointThatStoppedAFlinkKafkaConsumerIsRefused() throws IOException {
        Path input = write(6, keyed(file("first", "whole")));
        var stop = CheckpointProperties.forSyncSavepoint(false, false, SavepointFormatType.CANONICAL);
        var metadata =
                new CheckpointMetadata(1, Savepoint.read(input.toString()).operators(), List.of(), stop);
        try (var out = Files.newOutputStream(input.resolve("_metadata"))) {
            Checkpoints.storeCheckpointMetadata(metadata, out);
        }

        assertThat(convert(input, output()).err()).contains("does not save its offsets", "'flink savepoint'");
        assertThat(output()).doesNotExist();
    }

    @Test
    void missingOrShortStateFileLeavesNothingBehind() throws IOException {
        Path input = write(6, keyed(file("first", "whole")).setRawKeyedState(groups(file("second", "whole"))));

        Files.writeString(input.resolve("second"), "wh");
        assertThat(convert(input, output()).err()).contains("holds 2 of its 5 bytes");
        assertThat(output()).doesNotExist();

        Files.delete(input.resolve("second"));
        assertThat(convert(input, output()).err()).contains("No savepoint was written", "second");
        assertThat(output()).doesNotExist();
    }

    @Test
    void outputInTheInputOrOverOtherFilesIsRefused() throws IOException {
        Path input = write(6, keyed(file("state", "x")));

        assertThat(convert(input, input).err()).contains("lies in the input");
        assertThat(convert(input.resolve("_metadata"), folder.resolve("x/../input/below"))
                        .err())
                .contains("lies in the input");
        assertThat(convert(input, folder).err()).contains("already exists");
        assertThat(input.toFile().list()).containsExactlyInAnyOrder("_metadata", "state");
    }

    @Test
    void damagedOrForeignFileIsRefusedByName() throws IOException {
        Path metadata = write(6, keyed(file("state", "x"))).resolve("_metadata");
        byte[] whole = Files.readAllBytes(metadata);

        assertThat(convert(folder, output()).err()).contains("There is no savepoint at");
        assertThat(Run.of("savepoint", "inspect", "objects:/bucket").err()).contains("--flink-home");
        for (int length = 0; length < whole.length; length += 37) {
            Files.write(metadata, Arrays.copyOf(whole, length));
            assertThat(convert(metadata, output()).err())
                    .containsAnyOf("is not the metadata", "is damaged or cut short");
        }
        Files.write(metadata, ByteBuffer.wrap(whole.clone()).putInt(4, 7).array());
        assertThat(convert(metadata, output()).err()).contains("metadata version 7");
        String text = new String(whole, StandardCharsets.ISO_8859_1);
        Files.writeString(metadata, text.replace("legacy-click", "legacy-clack"), StandardCharsets.ISO_8859_1);
        assertThat(convert(metadata, output()).err()).contains("not laid out as FlinkKafkaConsumer writes it");
        assertThat(output()).doesNotExist();
    }

    @Test
    void stateLargerThanTheHeapIsCopiedToAPlugInsFileSystem() throws Exception {
        long size = 128 << 20;
        Path large = Files.createDirectories(folder.resolve("input")).resolve("large");
        try (RandomAccessFile sparse = new RandomAccessFile(large.toFile(), "rw")) {
            sparse.setLength(size);
        }
        Path input = write(6, keyed(new FileStateHandle(new org.apache.flink.core.fs.Path(large.toUri()), size)));
        Path log = folder.resolve("log");

        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx24m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "savepoint",
                        "convert",
                        "--to",
                        "apache",
                        "objects:" + input,
                        "objects:" + output(),
                        "--flink-home",
                        flinkHomeWithPlugIn().toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();

        assertThat(process.waitFor())
                .as(() -> org.assertj.core.api.Assertions.contentOf(log.toFile()))
                .isZero();
        assertThat(Stream.of(output().toFile().listFiles()).map(File::length))
                .contains(size)
                .hasSize(2);
        assertThat(Run.of("savepoint", "inspect", output().toString()).out()).contains("Apache's KafkaSource");
    }

    private Path flinkHomeWithPlugIn() throws IOException {
        Path plugIn = Files.createDirectories(folder.resolve("flink/plugins/objects"));
        String classFile = ObjectStore.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(plugIn.resolve("objects.jar")));
                InputStream code = ObjectStore.class.getResourceAsStream("/" + classFile)) {
            jar.putNextEntry(new JarEntry(classFile));
            code.transferTo(jar);
            jar.putNextEntry(new JarEntry("META-INF/services/" + FileSystemFactory.class.getName()));
            jar.write(ObjectStore.class.getName().getBytes(UTF_8));
        }
        return folder.resolve("flink");
    }

    /** A savepoint of a FlinkKafkaConsumer and one more operator. */
    private Path write(int version, OperatorSubtaskState.Builder otherState) throws IOException {
        byte[] state = ByteBuffer.allocate(5 + LEGACY_ELEMENT.length)
                .putInt(6)
                .put((byte) 0)
                .put(LEGACY_ELEMENT)
                .array();
        var offsets = new OperatorStateHandle.StateMetaInfo(new long[] {5}, OperatorStateHandle.Mode.UNION);
        OperatorState source = new OperatorState(null, null, Operators.idOf("source"), 1, 1);
        source.putState(
                0,
                OperatorSubtaskState.builder()
                        .setManagedOperatorState(new OperatorStreamStateHandle(
                                Map.of("topic-partition-offset-states", offsets), ListStates.inline(state)))
                        .build());
        OperatorState other = new OperatorState(null, null, Operators.idOf("other"), 1, 1);
        other.putState(0, otherState.build());
        Path input = folder.resolve("input");
        try (var out = new DataOutputStream(Files.newOutputStream(input.resolve("_metadata")))) {
            Checkpoints.storeCheckpointMetadata(
                    new CheckpointMetadata(1, List.of(source, other), List.of()),
                    out,
                    MetadataSerializers.getSerializer(version));
        }
        return input;
    }

    private StreamStateHandle file(String name, String contents) throws IOException {
        Path file = Files.writeString(
                Files.createDirectories(folder.resolve("input")).resolve(name), contents);
        return new FileStateHandle(new org.apache.flink.core.fs.Path(file.toUri()), contents.length());
    }

    private static OperatorSubtaskState.Builder keyed(StreamStateHandle file) {
        return OperatorSubtaskState.builder().setManagedKeyedState(groups(file));
    }

    private static KeyedStateHandle groups(StreamStateHandle file) {
        return new KeyGroupsStateHandle(new KeyGroupRangeOffsets(GROUPS), file);
    }

    private static StreamStateHandle readInto(List<String> contents, StreamStateHandle handle) {
        try (InputStream in = handle.openInputStream()) {
            if (handle instanceof FileStateHandle) {
                contents.add(new String(in.readAllBytes(), UTF_8));
            }
            return handle;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path output() {
        return folder.resolve("output");
    }

    private static Run convert(Path input, Path output, String... options) {
        return Run.of(Stream.concat(
                        Stream.of("savepoint", "convert", "--to", "kafkasrc", input.toString(), output.toString()),
                        Stream.of(options))
                .toArray(String[]::new));
    }
}
