package io.kafkasrc.state;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What the state formats share: the checksum that ends them, and their small fields. */
final class StateBytes {
    /** Lower versions are Apache's. */
    static final int FIRST_VERSION = 1000;

    private StateBytes() {}

    /** What {@code body} writes, and its checksum. */
    static byte[] write(ThrowingConsumer<DataOutput, IOException> body) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(128);
        body.accept(out);
        out.writeInt(checksum(out.getSharedBuffer(), out.length()));
        return out.getCopyOfBuffer();
    }

    /** What {@code body} reads from {@code bytes}, once the version and the checksum are found to be right. */
    static <T> T read(
            String what, int version, byte[] bytes, FunctionWithException<DataInputStream, T, IOException> body)
            throws IOException {
        if (version != FIRST_VERSION) {
            throw new IOException("The " + what + " has version " + version + ", which a later release of kafkasrc"
                    + " wrote; this one reads version " + FIRST_VERSION + ". Restore it with that release.");
        }
        int length = bytes.length - Integer.BYTES;
        if (length < 0 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
            throw new IOException("The " + what + " is damaged: its " + bytes.length
                    + " bytes do not match their checksum. Restore from another checkpoint or savepoint.");
        }
        return body.apply(new DataInputStream(new ByteArrayInputStream(bytes, 0, length)));
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    static void writePartition(DataOutput out, TopicPartition partition) throws IOException {
        out.writeUTF(partition.topic());
        out.writeInt(partition.partition());
    }

    static TopicPartition readPartition(DataInputStream in) throws IOException {
        return new TopicPartition(in.readUTF(), in.readInt());
    }

    static void writeTopicId(DataOutput out, @Nullable UUID id) throws IOException {
        out.writeBoolean(id != null);
        if (id != null) {
            out.writeLong(id.getMostSignificantBits());
            out.writeLong(id.getLeastSignificantBits());
        }
    }

    static @Nullable UUID readTopicId(DataInputStream in) throws IOException {
        return in.readBoolean() ? new UUID(in.readLong(), in.readLong()) : null;
    }
}
