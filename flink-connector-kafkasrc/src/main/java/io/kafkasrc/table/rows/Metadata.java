package io.kafkasrc.table.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.api.DataTypes.ARRAY;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BYTES;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.MAP;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP_LTZ;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.table.options.TableOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The metadata columns. They are in the order of Apache's, because that order is part of the plan and of state. */
public enum Metadata {
    TOPIC,
    PARTITION,
    HEADERS,
    LEADER_EPOCH,
    OFFSET,
    TIMESTAMP,
    TIMESTAMP_TYPE,
    HEADER_LIST;

    /** The name that follows {@code METADATA FROM}. */
    public String key() {
        return TableOptions.spelling(this);
    }

    /** The column that reads this, if the table has one. */
    public Optional<Column> columnIn(ResolvedSchema schema) {
        return schema.getColumns().stream()
                .filter(column -> column instanceof Column.MetadataColumn declared
                        && declared.getMetadataKey().orElse(column.getName()).equals(key()))
                .findFirst();
    }

    DataType type() {
        return switch (this) {
            case TOPIC, TIMESTAMP_TYPE -> STRING().notNull();
            case PARTITION -> INT().notNull();
            case HEADERS -> MAP(STRING(), BYTES()).notNull();
            case LEADER_EPOCH -> INT();
            case OFFSET -> BIGINT().notNull();
            case TIMESTAMP -> TIMESTAMP_LTZ(3).notNull();
            case HEADER_LIST ->
                ARRAY(ROW(FIELD("key", STRING().notNull()), FIELD("value", BYTES()))
                                .notNull())
                        .notNull();
        };
    }

    /** Reads the column in Flink's internal form. A reader serves one thread. */
    Function<RecordView, @Nullable Object> newReader() {
        return switch (this) {
            case TOPIC -> new RepeatedText(RecordView::topic);
            case PARTITION -> RecordView::partition;
            case HEADERS -> Metadata::headerMap;
            case LEADER_EPOCH -> record -> record.leaderEpoch().orElse(null);
            case OFFSET -> RecordView::offset;
            case TIMESTAMP -> record -> TimestampData.fromEpochMillis(record.timestamp());
            case TIMESTAMP_TYPE ->
                new RepeatedText(record -> record.timestampType().toString());
            case HEADER_LIST -> Metadata::headerList;
        };
    }

    private static GenericMapData headerMap(RecordView record) {
        Map<StringData, byte[]> headers = new HashMap<>();
        for (Header header : record.headers()) {
            headers.put(StringData.fromString(header.key()), header.value());
        }
        return new GenericMapData(headers);
    }

    private static GenericArrayData headerList(RecordView record) {
        return new GenericArrayData(Arrays.stream(record.headers().toArray())
                .map(header -> GenericRowData.of(StringData.fromString(header.key()), header.value()))
                .toArray());
    }

    /** Text that is mostly the same as in the previous record, and is encoded only when it changes. */
    private static final class RepeatedText implements Function<RecordView, @Nullable Object> {
        private final Function<RecordView, String> reader;
        private String text = "";
        private StringData encoded = StringData.fromString("");

        RepeatedText(Function<RecordView, String> reader) {
            this.reader = reader;
        }

        @Override
        public Object apply(RecordView record) {
            String current = reader.apply(record);
            if (!current.equals(text)) {
                text = current;
                encoded = StringData.fromBytes(current.getBytes(UTF_8));
            }
            return encoded;
        }
    }
}
