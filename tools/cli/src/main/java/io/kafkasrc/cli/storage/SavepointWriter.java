package io.kafkasrc.cli.storage;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Progress;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.checkpoint.metadata.MetadataSerializer;
import org.apache.flink.runtime.checkpoint.metadata.MetadataSerializers;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/** Writes a savepoint that needs no file outside its directory. The metadata comes last, and makes it a savepoint. */
public final class SavepointWriter {
    private final Savepoint input;
    private final Path directory;

    /** Checks at once that {@code location} can take a savepoint made from {@code input}, and writes nothing yet. */
    public SavepointWriter(Savepoint input, String location) throws IOException {
        this.input = input;
        this.directory = Storage.resolve(location);
        for (Path above = directory; above != null; above = above.getParent()) {
            if (above.equals(input.directory())) {
                throw new CommandException("The output, " + location
                        + ", lies in the input, which is never changed. Name another folder.");
            }
        }
        FileSystem files = directory.getFileSystem();
        if (files.exists(directory)
                && (!files.getFileStatus(directory).isDir() || files.listStatus(directory).length > 0)) {
            throw new CommandException(location + " already exists. Name a new or empty folder.");
        }
    }

    public Path directory() {
        return directory;
    }

    /** Writes the input with {@code operators} in place of its own. On a failure or an interrupt, nothing remains. */
    public void write(Collection<OperatorState> operators, Progress progress) {
        long size = operators.stream().mapToLong(OperatorState::getStateSize).sum();
        try (NewFiles files = new NewFiles(directory, size, progress)) {
            StateMover mover = new StateMover(files::adopt);
            CheckpointMetadata metadata = new CheckpointMetadata(
                    input.metadata().getCheckpointId(),
                    operators.stream().map(mover::move).toList(),
                    input.metadata().getMasterStates(),
                    properties());
            // A later version would shut out the Flink that wrote the input.
            MetadataSerializer serializer = MetadataSerializers.getSerializer(input.version());
            files.complete(
                    AbstractFsCheckpointStorageAccess.METADATA_FILE_NAME,
                    out -> Checkpoints.storeCheckpointMetadata(metadata, new DataOutputStream(out), serializer));
        } catch (IOException | UncheckedIOException e) {
            throw new CommandException("No savepoint was written to " + directory + ": " + e.getMessage(), e);
        }
    }

    /** A checkpoint's copy shares no file, and a job that claims it must know that to clean up after it. */
    private CheckpointProperties properties() {
        CheckpointProperties properties = input.metadata().getCheckpointProperties();
        return properties != null && properties.isSavepoint()
                ? properties
                : CheckpointProperties.forSavepoint(false, SavepointFormatType.NATIVE);
    }
}
