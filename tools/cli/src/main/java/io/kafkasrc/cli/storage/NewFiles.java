package io.kafkasrc.cli.storage;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filemerging.EmptySegmentFileStateHandle;
import org.apache.flink.runtime.state.filemerging.SegmentFileStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.filesystem.RelativeFileStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.apache.flink.util.ShutdownHookUtil;
import org.apache.flink.util.function.ThrowingConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files of a savepoint that is being written. Unless it is completed, closing or Ctrl-C removes them. */
final class NewFiles implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(NewFiles.class);
    private static final int BUFFER_BYTES = 1 << 20;

    private final Path directory;
    private final FileSystem files;
    private final boolean existed;
    private final long totalBytes;
    private final Progress progress;
    private final Thread onExit;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final Map<List<Object>, StreamStateHandle> copies = new HashMap<>();
    private final List<Path> created = new ArrayList<>();
    private long copiedBytes;
    private boolean ended;

    NewFiles(Path directory, long totalBytes, Progress progress) throws IOException {
        this.directory = directory;
        this.files = directory.getFileSystem();
        this.existed = files.exists(directory);
        this.totalBytes = totalBytes;
        this.progress = progress;
        this.onExit = ShutdownHookUtil.addShutdownHook(this::discard, "savepoint", LOG);
    }

    /** The same bytes as {@code handle}, kept in the new savepoint. A file that is named twice is copied once. */
    StreamStateHandle adopt(StreamStateHandle handle) {
        if (handle instanceof ByteStreamStateHandle || handle instanceof EmptySegmentFileStateHandle) {
            return handle;
        }
        if (handle instanceof SegmentFileStateHandle segment) {
            return copies.computeIfAbsent(
                    List.of(segment.getFilePath(), segment.getStartPos(), segment.getStateSize()),
                    key -> copy(handle, segment.getFilePath()));
        }
        if (handle instanceof FileStateHandle file) {
            return copies.computeIfAbsent(List.of(file.getFilePath()), key -> copy(handle, file.getFilePath()));
        }
        throw StateMover.unknown(handle);
    }

    private StreamStateHandle copy(StreamStateHandle handle, Path source) {
        String name = UUID.randomUUID().toString();
        long size = 0;
        try (InputStream in = handle.openInputStream();
                FSDataOutputStream out = create(name)) {
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                out.write(buffer, 0, read);
                size += read;
                copiedBytes += read;
                progress.update(() -> "Copied " + (copiedBytes >> 20) + " of " + (totalBytes >> 20) + " MB of state.");
            }
            out.flush();
            out.sync();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot copy the state in " + source + " (" + e + ").", e);
        }
        if (size < handle.getStateSize()) {
            throw new CommandException("The input is damaged: " + source + " holds " + size + " of its "
                    + handle.getStateSize() + " bytes. Use another savepoint or checkpoint.");
        }
        return new RelativeFileStateHandle(new Path(directory, name), name, size);
    }

    private synchronized FSDataOutputStream create(String name) throws IOException {
        checkNotEnded();
        Path file = new Path(directory, name);
        created.add(file);
        return files.create(file, FileSystem.WriteMode.NO_OVERWRITE);
    }

    /** Writes the last file, after which all are kept. */
    synchronized void complete(String name, ThrowingConsumer<OutputStream, IOException> contents) throws IOException {
        checkNotEnded();
        Storage.writeNew(new Path(directory, name), contents);
        ended = true;
    }

    private void checkNotEnded() throws IOException {
        if (ended) {
            throw new InterruptedIOException("interrupted.");
        }
    }

    private synchronized void discard() throws IOException {
        if (ended) {
            return;
        }
        ended = true;
        for (Path file : created) {
            files.delete(file, false);
        }
        if (!existed && files.exists(directory) && files.listStatus(directory).length == 0) {
            files.delete(directory, false);
        }
    }

    @Override
    public void close() throws IOException {
        ShutdownHookUtil.removeShutdownHook(onExit, "savepoint", LOG);
        discard();
    }
}
