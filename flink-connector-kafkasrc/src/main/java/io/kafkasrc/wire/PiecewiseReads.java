package io.kafkasrc.wire;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.function.IntConsumer;
import org.apache.kafka.common.network.KafkaChannel;
import org.apache.kafka.common.network.PlaintextTransportLayer;

/**
 * Reads a socket in pieces. For a read into an array the JDK takes as much direct memory as is asked for, and keeps it,
 * so whole answers would use up Flink's small allowance of it with a few readers. TLS reads in pieces by itself.
 */
final class PiecewiseReads extends PlaintextTransportLayer {
    private static final int PIECE_BYTES = 1 << 20;

    private final IntConsumer afterStep;

    private PiecewiseReads(SelectionKey key, IntConsumer afterStep) throws IOException {
        super(key);
        this.afterStep = afterStep;
    }

    /** Makes {@code channel} read this way, unless it is encrypted. kafka-clients has no hook for that. */
    static void install(KafkaChannel channel, IntConsumer afterStep) {
        try {
            Field layer = KafkaChannel.class.getDeclaredField("transportLayer");
            layer.setAccessible(true);
            if (layer.get(channel).getClass() == PlaintextTransportLayer.class) {
                layer.set(channel, new PiecewiseReads(channel.selectionKey(), afterStep));
            }
        } catch (ReflectiveOperationException | IOException e) {
            throw Linker.unsupported(e);
        }
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        int limit = target.limit();
        int total = 0;
        int read;
        do {
            target.limit(target.position() + Math.min(PIECE_BYTES, limit - target.position()));
            try {
                read = super.read(target);
            } finally {
                target.limit(limit);
            }
            total += Math.max(read, 0);
            if (read == PIECE_BYTES) {
                afterStep.accept(read);
            }
        } while (read == PIECE_BYTES && target.hasRemaining());
        return total > 0 ? total : read;
    }
}
