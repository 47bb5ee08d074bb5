package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Unsure;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonRowDataDeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimeType;

/** Asks the installed JSON format how much of a TIME it keeps: whole seconds before Flink 2.3, then milliseconds. */
final class StockTime {

    private StockTime() {}

    @SuppressWarnings("NullAway") // The JSON format does not use its context.
    static int millisPerUnit() {
        RowType type = RowType.of(new TimeType(3));
        try {
            DeserializationSchema<RowData> stock = new JsonRowDataDeserializationSchema(
                    type, InternalTypeInfo.of(type), false, false, TimestampFormat.SQL);
            stock.open(null);
            RowData row = stock.deserialize("{\"f0\":\"00:00:00.001\"}".getBytes(UTF_8));
            return row.getInt(0) == 0 ? 1000 : 1;
        } catch (Exception | LinkageError e) {
            throw new Unsure("a TIME column, where the JSON format could not be asked about it: " + e);
        }
    }
}
