package io.kafkasrc.state;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.state.apache.ApacheState;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** Writes splits, and reads them and those of Apache's connector. */
public final class SplitSerializer implements SimpleVersionedSerializer<Split> {
    // Stored state holds indexes into these lists, so they may only grow at the end.
    private static final List<Split.Origin> ORIGINS =
            List.of(Split.Origin.RESTORED, Split.Origin.ASSIGNED, Split.Origin.ASSIGNED_AT_LOG_START);
    private static final List<Offset.Pending> PENDING = List.of(
            Offset.Pending.CONFIGURED, Offset.Pending.EARLIEST, Offset.Pending.LATEST, Offset.Pending.COMMITTED);

    private static final int NO_OFFSET = 0;
    private static final int NUMBER = 1;
    private static final int LATEST_AS_OF = 2;
    private static final int FIRST_PENDING = 3;

    @Override
    public int getVersion() {
        return StateBytes.FIRST_VERSION;
    }

    @Override
    public byte[] serialize(Split split) throws IOException {
        return StateBytes.write(out -> write(out, split));
    }

    @Override
    public Split deserialize(int version, byte[] bytes) throws IOException {
        return version < StateBytes.FIRST_VERSION
                ? ApacheState.readSplit(version, bytes)
                : StateBytes.read("state of a Kafka split", version, bytes, SplitSerializer::read);
    }

    static void write(DataOutput out, Split split) throws IOException {
        StateBytes.writePartition(out, split.partition());
        StateBytes.writeTopicId(out, split.topicId());
        out.writeInt(split.generation());
        writePosition(out, split.position());
        writeOffset(out, split.stop());
        out.writeByte(ORIGINS.indexOf(split.origin()));
    }

    static Split read(DataInputStream in) throws IOException {
        return new Split(
                StateBytes.readPartition(in),
                StateBytes.readTopicId(in),
                in.readInt(),
                readPosition(in),
                readOffset(in),
                ORIGINS.get(in.readByte()));
    }

    private static void writePosition(DataOutput out, Position position) throws IOException {
        writeOffset(out, position.next());
        out.writeBoolean(position.epoch() != null);
        if (position.epoch() != null) {
            out.writeInt(position.epoch());
        }
        Fingerprint last = position.lastEmitted();
        out.writeBoolean(last != null);
        if (last != null) {
            out.writeLong(last.offset());
            out.writeLong(last.timestamp());
            out.writeInt(last.hash());
        }
        out.writeBoolean(position.notBefore() != null);
        if (position.notBefore() != null) {
            out.writeLong(position.notBefore());
        }
        out.writeLong(position.knownEnd());
    }

    private static Position readPosition(DataInputStream in) throws IOException {
        return new Position(
                requireNonNull(readOffset(in)),
                in.readBoolean() ? in.readInt() : null,
                in.readBoolean() ? new Fingerprint(in.readLong(), in.readLong(), in.readInt()) : null,
                in.readBoolean() ? in.readLong() : null,
                in.readLong());
    }

    private static void writeOffset(DataOutput out, @Nullable Offset offset) throws IOException {
        if (offset instanceof Offset.At at) {
            out.writeByte(NUMBER);
            out.writeLong(at.value());
        } else if (offset instanceof Offset.LatestAsOf latest) {
            out.writeByte(LATEST_AS_OF);
            out.writeLong(latest.epochMillis());
        } else if (offset instanceof Offset.Pending pending) {
            out.writeByte(FIRST_PENDING + PENDING.indexOf(pending));
        } else {
            out.writeByte(NO_OFFSET);
        }
    }

    private static @Nullable Offset readOffset(DataInputStream in) throws IOException {
        int kind = in.readByte();
        return switch (kind) {
            case NO_OFFSET -> null;
            case NUMBER -> new Offset.At(in.readLong());
            case LATEST_AS_OF -> new Offset.LatestAsOf(in.readLong());
            default -> PENDING.get(kind - FIRST_PENDING);
        };
    }
}
