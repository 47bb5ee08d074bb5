package io.kafkasrc.state.apache;

import io.kafkasrc.state.Coverage;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads the state of Apache's {@code KafkaSource}, releases 3.0 to 5.0, as generation 0 without topic ids.
 *
 * <p>That state has no checksum, and other sources use the same version numbers, so anything that does not fit the
 * layout exactly is refused.
 */
public final class ApacheState {
    /** The only version of a split. */
    public static final int SPLIT_VERSION = 0;

    private static final int LAST_ENUMERATOR_VERSION = 3;
    static final int ASSIGNED = 0;
    static final int UNASSIGNED = 1;
    private static final Pattern TOPIC_NAME = Pattern.compile("[a-zA-Z0-9._-]+");

    private static final String ADVICE = " kafkasrc restores the state of Apache's KafkaSource 3.0 to 5.0, and not that"
            + " of DynamicKafkaSource. To start without this state, give the source another uid.";

    private final Map<String, Map<Integer, Integer>> generations = new HashMap<>();
    private final List<Split> unassigned = new ArrayList<>();

    private ApacheState() {}

    /** Reads one split of a reader's state. */
    public static Split readSplit(int version, byte[] bytes) throws IOException {
        if (version != SPLIT_VERSION) {
            throw new IOException("The state holds splits of version " + version + ", so it was written by Apache's"
                    + " DynamicKafkaSource, by a later release of Apache's connector or by another source." + ADVICE);
        }
        return readWhole(
                "split",
                version,
                bytes,
                in -> new Split(
                        readPartition(in),
                        null,
                        0,
                        Position.of(ApacheOffsets.start(in.readLong())),
                        ApacheOffsets.stop(in.readLong()),
                        Split.Origin.RESTORED));
    }

    /** Reads the enumerator's state. */
    public static EnumeratorState readEnumerator(int version, byte[] bytes) throws IOException {
        if (version < 0 || version > LAST_ENUMERATOR_VERSION) {
            throw new IOException("The enumerator's state has version " + version + ", so it was written by a later"
                    + " release of Apache's connector or by another source." + ADVICE);
        }
        return readWhole("enumerator", version, bytes, in -> new ApacheState().read(version, in));
    }

    private EnumeratorState read(int version, DataInputStream in) throws IOException {
        int count = readCount(in);
        int splitVersion = version == 0 || version == 3 ? in.readInt() : SPLIT_VERSION;
        for (int i = 0; i < count; i++) {
            switch (version) {
                case 0 -> readSubtask(splitVersion, in);
                case 1 -> add(unstarted(readPartition(in)), ASSIGNED);
                case 2 -> add(unstarted(readPartition(in)), in.readInt());
                default -> add(readSplit(splitVersion, in.readNBytes(readCount(in))), in.readInt());
            }
        }
        boolean discovered = version < 2 || in.readBoolean();
        Map<String, TopicState> topics = new HashMap<>();
        generations.forEach((topic, partitions) -> topics.put(topic, new TopicState(null, false, partitions)));
        return new EnumeratorState(discovered ? Coverage.EVERYTHING : Coverage.NOTHING, 0, topics, unassigned);
    }

    private void readSubtask(int splitVersion, DataInputStream in) throws IOException {
        in.skipNBytes(Integer.BYTES);
        for (int left = readCount(in); left > 0; left--) {
            add(readSplit(splitVersion, in.readNBytes(readCount(in))), ASSIGNED);
        }
    }

    /** The offsets of an assigned split are those it started with, and are not kept: its reader has the true ones. */
    private void add(Split split, int status) throws IOException {
        if (status == UNASSIGNED) {
            unassigned.add(split);
        } else if (status != ASSIGNED) {
            throw new IOException("Unknown assignment status " + status);
        }
        generations
                .computeIfAbsent(split.partition().topic(), topic -> new HashMap<>())
                .put(split.partition().partition(), 0);
    }

    private static Split unstarted(TopicPartition partition) {
        return new Split(partition, null, 0, Position.of(Offset.Pending.CONFIGURED), null, Split.Origin.RESTORED);
    }

    private static TopicPartition readPartition(DataInputStream in) throws IOException {
        String topic = in.readUTF();
        if (!TOPIC_NAME.matcher(topic).matches()) {
            throw new IOException("Not a topic name");
        }
        return new TopicPartition(topic, readCount(in));
    }

    private static int readCount(DataInputStream in) throws IOException {
        int count = in.readInt();
        if (count < 0) {
            throw new IOException("Negative number " + count);
        }
        return count;
    }

    private static <T> T readWhole(
            String what, int version, byte[] bytes, FunctionWithException<DataInputStream, T, IOException> body)
            throws IOException {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            T value = body.apply(in);
            if (in.available() > 0) {
                throw new IOException(in.available() + " bytes are left over");
            }
            return value;
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(
                    "The " + what + " state (version " + version + ", " + bytes.length + " bytes) is not laid out as"
                            + " Apache's KafkaSource writes it: it is DynamicKafkaSource's or another source's, or it"
                            + " is damaged." + ADVICE,
                    e);
        }
    }
}
