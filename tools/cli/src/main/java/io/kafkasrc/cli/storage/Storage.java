package io.kafkasrc.cli.storage;

import io.kafkasrc.cli.CommandException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.apache.flink.runtime.state.filesystem.FsCheckpointMetadataOutputStream;
import org.apache.flink.util.function.ThrowingConsumer;

/** Paths and single files on Flink's file systems. */
public final class Storage {
    private Storage() {}

    /** The absolute path, with its scheme, that the user means by {@code location}. */
    public static Path resolve(String location) throws IOException {
        try {
            Path path = new Path(location);
            return path.makeQualified(path.getFileSystem());
        } catch (UnsupportedFileSystemSchemeException e) {
            throw new CommandException(
                    "No file system is installed for " + location + ". Name a Flink installation that has it under"
                            + " plugins/ with --flink-home; for hdfs://, put Hadoop on the class path.",
                    e);
        } catch (IllegalArgumentException e) {
            throw new CommandException("'" + location + "' is not a path.", e);
        }
    }

    /** Writes a file that must not exist yet. Nobody sees a part of it, wherever Flink can do so for its own metadata. */
    public static void writeNew(Path file, ThrowingConsumer<OutputStream, IOException> contents) throws IOException {
        try (var out = new FsCheckpointMetadataOutputStream(file.getFileSystem(), file, file.getParent())) {
            OutputStream buffered = new BufferedOutputStream(out);
            contents.accept(buffered);
            buffered.flush();
            out.closeAndFinalizeCheckpoint();
        }
    }
}
