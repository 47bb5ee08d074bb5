package io.kafkasrc.cli.sources;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.function.ThrowingConsumer;

/** Bytes and the version of their serializer, which Flink stores as the version, the length and the bytes. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record Versioned(int version, byte[] bytes) {

    /** Reads one that reaches exactly to the end of {@code in}. */
    static Versioned read(DataInputStream in) throws IOException {
        int version = in.readInt();
        if (in.readInt() != in.available()) {
            throw new IOException("The state's length does not fit its bytes.");
        }
        return new Versioned(version, in.readAllBytes());
    }

    static DataInputStream open(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }

    /** The stored form, after whatever {@code prefix} writes. */
    byte[] after(ThrowingConsumer<DataOutput, IOException> prefix) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(bytes.length + 64);
        prefix.accept(out);
        out.writeInt(version);
        out.writeInt(bytes.length);
        out.write(bytes);
        return out.getCopyOfBuffer();
    }
}
