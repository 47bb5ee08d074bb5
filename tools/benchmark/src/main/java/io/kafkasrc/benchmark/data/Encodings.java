package io.kafkasrc.benchmark.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;

/** Rows as bytes, by libraries that are not under test. */
final class Encodings {
    private static final DateTimeFormatter SQL_TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS");
    private static final ObjectMapper JSON = new ObjectMapper()
            .registerModule(new SimpleModule()
                    .addSerializer(LocalDate.class, ToStringSerializer.instance)
                    .addSerializer(LocalDateTime.class, new JsonSerializer<>() {
                        @Override
                        public void serialize(LocalDateTime time, JsonGenerator out, SerializerProvider unused)
                                throws IOException {
                            out.writeString(SQL_TIME.format(time));
                        }
                    }));

    private Encodings() {}

    static byte[] json(Map<String, ?> row) {
        try {
            // Through a string, since Jackson escapes emoji when it writes bytes.
            return JSON.writeValueAsString(row).getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For flat rows whose text needs no quotes. */
    static byte[] csv(Map<String, Object> row) {
        return row.values().stream()
                .map(value -> value instanceof LocalDateTime time ? SQL_TIME.format(time) : value.toString())
                .collect(joining(","))
                .getBytes(UTF_8);
    }

    /** The schema that Flink's Avro format derives for the table. */
    static Schema avroSchema(Shape shape) {
        return AvroSchemaConverter.convertToSchema(shape.rowType().notNull().getLogicalType());
    }

    /** For flat rows. */
    static byte[] avro(byte[] prefix, Schema schema, Map<String, Object> row) {
        GenericData.Record record = new GenericData.Record(schema);
        row.forEach((name, value) -> record.put(
                name,
                value instanceof LocalDateTime time
                        ? time.toInstant(ZoneOffset.UTC).toEpochMilli()
                        : value));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(prefix);
        try {
            new GenericDatumWriter<>(schema).write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
