package io.kafkasrc.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class SerializersTest {
    private static final TopicPartition PARTITION = new TopicPartition("clicks", 3);
    private static final Split FULL = new Split(
            PARTITION,
            new UUID(1, 2),
            9,
            new Position(new Offset.At(1200), 4, new Fingerprint(1199, 77, -5), 66L, 1300),
            new Offset.At(2000),
            Split.Origin.RESTORED);

    private final SplitSerializer splits = new SplitSerializer();
    private final EnumeratorStateSerializer states = new EnumeratorStateSerializer();

    private static EnumeratorState fullState() {
        Coverage coverage = new Coverage(Set.of("a"), Set.of(PARTITION), "é|b.*", 2, true);
        TopicState dormant = new TopicState(null, true, Map.of(0, 1, 5, 2));
        return new EnumeratorState(coverage, 8, Map.of("a", dormant), List.of()).issue(List.of(FULL));
    }

    private static byte[] bytes(ThrowingConsumer<DataOutput, IOException> body) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        body.accept(out);
        return out.getCopyOfBuffer();
    }

    private static byte[] apacheSplit(int partition, long start, long stop) throws IOException {
        return bytes(out -> {
            StateBytes.writePartition(out, new TopicPartition("clicks", partition));
            out.writeLong(start);
            out.writeLong(stop);
        });
    }

    @Test
    void reusedBytesAreNeitherSharedNorThoseOfAnEarlierState() throws IOException {
        EnumeratorState state = fullState();
        Arrays.fill(states.serialize(state), (byte) 0);

        assertThat(states.deserialize(states.getVersion(), states.serialize(state)))
                .isEqualTo(state);
        assertThat(states.deserialize(states.getVersion(), states.serialize(EnumeratorState.EMPTY)))
                .isEqualTo(EnumeratorState.EMPTY);
    }

    @Test
    void everyKindOfSplitComesBack() throws IOException {
        List<Offset> offsets = new ArrayList<>(List.of(Offset.Pending.values()));
        offsets.addAll(List.of(new Offset.At(0), new Offset.At(Long.MAX_VALUE), new Offset.LatestAsOf(5)));
        for (Offset offset : offsets) {
            for (Split.Origin origin : Split.Origin.values()) {
                Split bare = new Split(PARTITION, null, 0, Position.of(offset), null, origin);
                for (Split split : List.of(bare, FULL.withStop(offset))) {
                    assertThat(splits.deserialize(splits.getVersion(), splits.serialize(split)))
                            .isEqualTo(split);
                }
            }
        }
    }

    @Test
    void storedBytesOfVersion1000StayReadable() throws IOException {
        String stored =
                "00000001000161000000010006636c69636b73000000030100000006c3a97c622e2a0000000201000000090000000200"
                        + "0161000100000002000000000000000100000005000000020006636c69636b7301000000000000000100000000000000"
                        + "0200000000010000000300000009000000010006636c69636b7300000003010000000000000001000000000000000200"
                        + "0000090100000000000004b001000000040100000000000004af000000000000004dfffffffb01000000000000004200"
                        + "000000000005140100000000000007d00093badb8e";
        assertThat(states.deserialize(1000, HexFormat.of().parseHex(stored))).isEqualTo(fullState());
    }

    @Test
    void enumeratorStateComesBack() throws IOException {
        Coverage longPattern = new Coverage(Set.of(), Set.of(), "topic|".repeat(20_000), 0, false);
        for (EnumeratorState state :
                List.of(EnumeratorState.EMPTY, fullState(), new EnumeratorState(longPattern, 0, Map.of(), List.of()))) {
            assertThat(states.deserialize(states.getVersion(), states.serialize(state)))
                    .isEqualTo(state);
        }
    }

    @Test
    void anyChangedOrMissingByteIsRefused() throws IOException {
        assertRefusesDamage(splits, splits.serialize(FULL));
        assertRefusesDamage(states, states.serialize(fullState()));
    }

    private static void assertRefusesDamage(SimpleVersionedSerializer<?> serializer, byte[] good) {
        for (int i = 0; i < good.length; i++) {
            byte[] changed = good.clone();
            changed[i] ^= 0x10;
            for (byte[] bad : List.of(changed, Arrays.copyOf(good, i))) {
                assertThatIOException()
                        .isThrownBy(() -> serializer.deserialize(1000, bad))
                        .withMessageContaining("is damaged");
            }
        }
    }

    @Test
    void unknownVersionsAreRefusedByName() {
        assertThatIOException()
                .isThrownBy(() -> splits.deserialize(1001, new byte[9]))
                .withMessageContaining("later release of kafkasrc");
        assertThatIOException()
                .isThrownBy(() -> splits.deserialize(2, new byte[9]))
                .withMessageContaining("written by Apache's DynamicKafkaSource");
        assertThatIOException()
                .isThrownBy(() -> states.deserialize(4, new byte[9]))
                .withMessageContaining("version 4");
    }

    @Test
    void apachesSplitsKeepTheirOffsetsAndMeanings() throws IOException {
        assertThat(splits.deserialize(0, apacheSplit(3, 42, Long.MIN_VALUE)))
                .isEqualTo(new Split(PARTITION, null, 0, Position.at(42), null, Split.Origin.RESTORED));
        Split unresolved = splits.deserialize(0, apacheSplit(3, -2, -3));
        assertThat(unresolved.position().next()).isEqualTo(Offset.Pending.EARLIEST);
        assertThat(unresolved.stop()).isEqualTo(Offset.Pending.COMMITTED);
    }

    @Test
    void apachesOldestEnumeratorListsSplitsByReader() throws IOException {
        byte[] split = apacheSplit(3, -2, Long.MIN_VALUE);
        EnumeratorState state = states.deserialize(0, bytes(out -> {
            for (int number : new int[] {1, 0, 7, 1, split.length}) {
                out.writeInt(number);
            }
            out.write(split);
        }));
        assertThat(state)
                .isEqualTo(new EnumeratorState(
                        Coverage.EVERYTHING,
                        0,
                        Map.of("clicks", new TopicState(null, false, Map.of(3, 0))),
                        List.of()));
    }

    @Test
    void foreignBytesUnderApachesVersionsAreRefused() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            byte[] junk = new byte[20 + random.nextInt(40)];
            for (int b = 0; b < junk.length; b++) {
                junk[b] = (byte) (random.nextInt(3) == 0 ? random.nextInt() : 0);
            }
            int version = i % 4;
            assertThatIOException()
                    .isThrownBy(() -> states.deserialize(version, junk))
                    .withMessageContaining("DynamicKafkaSource");
        }
    }
}
