package io.kafkasrc.state.apache;

import io.kafkasrc.state.Split;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;

/** Writes state that Apache's {@code KafkaSource} restores, for the way back. */
public final class ApacheStateWriter {
    /** The enumerator version that every release from 3.1 on reads. */
    public static final int ENUMERATOR_VERSION = 2;

    private ApacheStateWriter() {}

    /**
     * One split of a reader's state, of {@link ApacheState#SPLIT_VERSION}.
     *
     * @throws IllegalArgumentException if the position or the stop is of a kind that Apache's connector lacks
     */
    public static byte[] writeSplit(Split split) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        writePartition(out, split.partition());
        out.writeLong(ApacheOffsets.number(split.position().next()));
        out.writeLong(ApacheOffsets.number(split.stop()));
        return out.getCopyOfBuffer();
    }

    /**
     * The enumerator's state.
     *
     * @param assigned the partitions that a reader holds or has finished
     * @param unstarted those that are to begin at the source's configured start
     * @param discovered whether any other partition is new, and so to be read from its first record
     */
    public static byte[] writeEnumerator(
            Collection<TopicPartition> assigned, Collection<TopicPartition> unstarted, boolean discovered)
            throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeInt(assigned.size() + unstarted.size());
        for (TopicPartition partition : assigned) {
            writePartition(out, partition);
            out.writeInt(ApacheState.ASSIGNED);
        }
        for (TopicPartition partition : unstarted) {
            writePartition(out, partition);
            out.writeInt(ApacheState.UNASSIGNED);
        }
        out.writeBoolean(discovered);
        return out.getCopyOfBuffer();
    }

    private static void writePartition(DataOutput out, TopicPartition partition) throws IOException {
        out.writeUTF(partition.topic());
        out.writeInt(partition.partition());
    }
}
