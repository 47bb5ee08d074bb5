package io.kafkasrc.cli.storage;

import io.kafkasrc.cli.CommandException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.checkpoint.metadata.MetadataSerializers;
import org.apache.flink.runtime.checkpoint.metadata.MetadataV3Serializer;
import org.apache.flink.runtime.checkpoint.metadata.MetadataV6Serializer;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.runtime.state.filesystem.FsCompletedCheckpointStorageLocation;

/**
 * The metadata of a savepoint or a retained checkpoint. The state that it points to stays where it is.
 *
 * @param version of the metadata's format, which decides the oldest Flink that can restore it
 */
public record Savepoint(Path directory, int version, CheckpointMetadata metadata) {
    /** The first version that can hold a source's enumerator. */
    private static final int OLDEST_VERSION = MetadataV3Serializer.VERSION;

    private static final int NEWEST_VERSION = MetadataV6Serializer.VERSION;

    /** Reads the one at {@code location}, which is its directory or its {@code _metadata} file. */
    public static Savepoint read(String location) throws IOException {
        FsCompletedCheckpointStorageLocation found = find(location);
        Path file = found.getMetadataHandle().getFilePath();
        try (var in = new DataInputStream(
                new BufferedInputStream(found.getMetadataHandle().openInputStream()))) {
            int version = readVersion(in, file);
            return new Savepoint(Storage.resolve(found.getExternalPointer()), version, readBody(in, version, found));
        }
    }

    private static FsCompletedCheckpointStorageLocation find(String location) throws IOException {
        Path path = Storage.resolve(location);
        try {
            return AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path.toString());
        } catch (FileNotFoundException e) {
            throw new CommandException(
                    "There is no savepoint at " + location + ". Give the folder that holds a file named _metadata,"
                            + " such as savepoint-1a2b3c-4d5e6f7a8b9c or chk-42.",
                    e);
        }
    }

    private static int readVersion(DataInputStream in, Path file) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(in.readNBytes(2 * Integer.BYTES));
        if (header.remaining() < 2 * Integer.BYTES || header.getInt() != Checkpoints.HEADER_MAGIC_NUMBER) {
            throw new CommandException(file + " is not the metadata of a Flink savepoint or checkpoint.");
        }
        int version = header.getInt();
        if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
            throw new CommandException(file + " has metadata version " + version + ", and this tool reads versions "
                    + OLDEST_VERSION + " to " + NEWEST_VERSION + ". "
                    + (version < OLDEST_VERSION
                            ? "Restore it on Flink 1.20 and take a new savepoint."
                            : "Use a later release of kafkasrc."));
        }
        return version;
    }

    private static CheckpointMetadata readBody(
            DataInputStream in, int version, FsCompletedCheckpointStorageLocation found) {
        try {
            CheckpointMetadata metadata = MetadataSerializers.getSerializer(version)
                    .deserialize(in, Savepoint.class.getClassLoader(), found.getExternalPointer());
            if (in.read() >= 0) {
                throw new IOException("bytes are left over at its end");
            }
            return metadata;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // Flink allocates whatever length it reads, so damage can show as a lack of memory.
            throw new CommandException(
                    found.getMetadataHandle().getFilePath() + " is damaged or cut short (" + e + ")."
                            + (e instanceof OutOfMemoryError ? " If the file is large, raise Java's -Xmx." : "")
                            + " Use another savepoint or checkpoint.",
                    e);
        }
    }

    /** Whether the job was stopped with this savepoint. Metadata before version 4 does not say. */
    public boolean stoppedTheJob() {
        CheckpointProperties properties = metadata.getCheckpointProperties();
        return properties != null && properties.isSynchronous();
    }

    public Collection<OperatorState> operators() {
        return metadata.getOperatorStates();
    }
}
