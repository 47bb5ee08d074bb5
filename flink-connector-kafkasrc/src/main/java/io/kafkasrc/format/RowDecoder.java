package io.kafkasrc.format;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.Unsure;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decodes a key or a value into rows that hold the projected physical fields, then the format's metadata.
 *
 * <p>The installed format defines the result. A fast decoder stands in for it where there is one, and hands it every
 * record that it is not sure about.
 */
public final class RowDecoder implements Serializable {
    private static final long serialVersionUID = 1L;

    private final StockFormat format;
    private final int[] projection;
    private final boolean fast;
    private transient @Nullable Opened opened;

    private RowDecoder(StockFormat format, int[] projection, boolean fast) {
        this.format = format;
        this.projection = projection.clone();
        this.fast = fast;
    }

    /**
     * Creates a decoder.
     *
     * @param projection the indexes of the physical fields to keep, in the order wanted
     * @param fast whether a fast decoder may stand in for the stock format
     */
    public static RowDecoder of(StockFormat format, int[] projection, boolean fast) {
        return new RowDecoder(format, projection, fast);
    }

    /** Called once, on the TaskManager, before the first record. */
    public void open(InitializationContext context) throws Exception {
        format.schema().open(context);
        String metric =
                format.optionPrefix().equals("key.") ? "numKeysHandedToStockFormat" : "numValuesHandedToStockFormat";
        opened = new Opened(format, projection, fast, context.getMetricGroup().counter(metric));
    }

    /**
     * Decodes a range of {@code bytes}, which is null for a tombstone or a missing key. No row is null, and none refers
     * to {@code bytes}.
     */
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) throws IOException {
        requireNonNull(opened, "not open").decode(bytes, offset, length, out);
    }

    private static final class Opened {
        private static final Logger LOG = LoggerFactory.getLogger(RowDecoder.class);

        private final String identifier;
        private final StockDecoder stock;
        private final Counter handedOver;
        private @Nullable FastDecoder fast;
        private boolean explained;

        Opened(StockFormat format, int[] projection, boolean mayBeFast, Counter handedOver) {
            this.handedOver = handedOver;
            identifier = format.identifier();
            stock = new StockDecoder(format, projection);
            try {
                fast = mayBeFast ? FastDecoders.of(format, projection) : null;
            } catch (Unsure e) {
                LOG.info("Flink's '{}' format decodes every record, because of {}.", identifier, e.getMessage());
            }
        }

        void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) throws IOException {
            if (fast != null) {
                try {
                    fast.decode(bytes, offset, length, out);
                    return;
                } catch (Unsure e) {
                    explainOnce(e);
                }
            }
            handedOver.inc();
            stock.decode(bytes, offset, length, out);
        }

        private void explainOnce(Unsure reason) {
            if (!explained) {
                explained = true;
                LOG.info(
                        "A record goes to Flink's '{}' format, which is slower, because of {}. Later ones are only counted.",
                        identifier,
                        reason.getMessage());
            }
        }
    }
}
