package io.kafkasrc.cli.storage;

import java.net.URI;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.core.fs.local.LocalRecoverableWriter;

/** A file system plug-in for {@code objects:} paths: local files with an object store's limits. */
public final class ObjectStore extends LocalFileSystem implements FileSystemFactory {
    @Override
    public String getScheme() {
        return "objects";
    }

    @Override
    public FileSystem create(URI uri) {
        return this;
    }

    @Override
    public URI getUri() {
        return URI.create("objects:///");
    }

    @Override
    public boolean rename(Path from, Path to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public LocalRecoverableWriter createRecoverableWriter() {
        throw new UnsupportedOperationException();
    }
}
