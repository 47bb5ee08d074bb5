package io.kafkasrc.table.rows;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.format.RowDecoder;
import io.kafkasrc.format.RowJoiner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.DeserializationException;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Gives one row for each pair of a key row and a value row. A record without a key has one key row, of nulls. */
final class TableDecoder implements RecordDecoder<RowData> {
    private static final long serialVersionUID = 1L;

    private final RowType type;
    private final @Nullable RowDecoder keyDecoder;
    private final RowDecoder valueDecoder;
    private final List<Metadata> metadata;
    private final RowJoiner joiner;
    /** Whether a value row holds every field, in order, and so can be emitted as it is. */
    private final boolean valueIsRow;

    private final boolean upsert;
    private transient @Nullable Pairing pairing;

    TableDecoder(
            RowType type,
            @Nullable RowDecoder keyDecoder,
            RowDecoder valueDecoder,
            List<Metadata> metadata,
            RowJoiner joiner,
            boolean valueIsRow,
            boolean upsert) {
        this.type = type;
        this.keyDecoder = keyDecoder;
        this.valueDecoder = valueDecoder;
        this.metadata = metadata;
        this.joiner = joiner;
        this.valueIsRow = valueIsRow;
        this.upsert = upsert;
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        if (keyDecoder != null) {
            keyDecoder.open(context);
        }
        valueDecoder.open(context);
        pairing = new Pairing();
    }

    @Override
    public void decode(RecordView record, Collector<RowData> out) throws IOException {
        Pairing pairs = requireNonNull(pairing, "not open");
        int keyRows = pairs.readKey(record);
        RecordView.Bytes value = record.value();
        if (value == null && upsert) {
            pairs.begin(record, out).emit(RowKind.DELETE, null);
            return;
        }
        Collector<RowData> valueRows = valueIsRow && keyRows == 1 ? out : pairs.begin(record, out);
        if (value == null) {
            valueDecoder.decode(null, 0, 0, valueRows);
        } else {
            valueDecoder.decode(value.array(), value.offset(), value.length(), valueRows);
        }
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return InternalTypeInfo.of(type);
    }

    /** Holds the key rows and metadata of the current record, and joins each value row with them. */
    private final class Pairing implements Collector<RowData> {
        private final List<RowData> keyRows = new ArrayList<>();
        private final Collector<RowData> keyCollector = new ListCollector<>(keyRows);
        private boolean keyless;

        private final List<Function<RecordView, @Nullable Object>> readers =
                metadata.stream().map(Metadata::newReader).toList();
        private final @Nullable Object[] metadataValues = new Object[metadata.size()];
        private @Nullable Collector<RowData> out;

        /** Returns the number of key rows. */
        int readKey(RecordView record) throws IOException {
            RecordView.Bytes key = keyDecoder == null ? null : record.key();
            keyless = key == null;
            if (key == null) {
                return 1;
            }
            keyRows.clear();
            try {
                requireNonNull(keyDecoder).decode(key.array(), key.offset(), key.length(), keyCollector);
            } catch (BadRecordException explained) {
                throw explained;
            } catch (IOException | DeserializationException e) {
                // The format's own message would send the user looking at the value.
                throw new BadRecordException("Its key does not fit 'key.format' and the key columns.", e);
            }
            return keyRows.size();
        }

        Pairing begin(RecordView record, Collector<RowData> target) {
            out = target;
            for (int i = 0; i < metadataValues.length; i++) {
                metadataValues[i] = readers.get(i).apply(record);
            }
            return this;
        }

        @Override
        public void collect(RowData value) {
            emit(value.getRowKind(), value);
        }

        void emit(RowKind kind, @Nullable RowData value) {
            Collector<RowData> target = requireNonNull(out);
            if (keyless) {
                target.collect(joiner.join(kind, null, value, metadataValues));
                return;
            }
            for (int i = 0; i < keyRows.size(); i++) {
                target.collect(joiner.join(kind, keyRows.get(i), value, metadataValues));
            }
        }

        @Override
        public void close() {}
    }
}
