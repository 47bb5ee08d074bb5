package io.kafkasrc.format.avro;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.state.SourceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.api.common.serialization.DeserializationSchema;

/** The stock Avro format of a table, as the source of its schemas, of Avro's rules and of the registry's client. */
public final class InstalledAvro {
    /** A zero, then the schema's id. */
    static final int REGISTRY_HEADER_SIZE = 5;

    private static final int NOT_FOUND = 404;

    /** Flink's {@code AvroDeserializationSchema}. */
    private final Mirror deserializer;

    private final Mirror readerSchema;
    private final Mirror decoderFactory;

    /**
     * Looks into an {@code AvroRowDataDeserializationSchema}, or the Debezium format around one.
     *
     * @throws Unsure if it is built in a way that is not known here
     */
    public InstalledAvro(DeserializationSchema<?> stock) {
        Mirror rows = new Mirror(stock);
        if (stock.getClass().getSimpleName().startsWith("Debezium")) {
            rows = rows.field("avroDeserializer");
        }
        deserializer = rows.field("nestedSchema");
        deserializer.call("checkAvroInitialized");
        if (!deserializer.call("getEncoding").toString().equalsIgnoreCase("binary")) {
            throw new Unsure("Avro's JSON encoding");
        }
        readerSchema = deserializer.call("getReaderSchema");
        decoderFactory = readerSchema.neighbour("io.DecoderFactory").call("get");
    }

    /**
     * Empties the stock format's read buffer. Left alone, it would take what a bad or overlong record left there for the
     * start of the next record.
     */
    public void discardLeftovers() {
        decoderFactory.call(
                "binaryDecoder",
                deserializer.field("inputStream").target(),
                deserializer.field("decoder").target());
    }

    /**
     * Tells trouble with the schema registry from a bad record, which may be skipped and so must be the record's fault.
     *
     * @throws SourceException if {@code failure} came from asking the registry, and it did not say "no such schema"
     */
    public static void failOnRegistryTrouble(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            boolean answered = cause.getClass().getSimpleName().equals("RestClientException");
            boolean trouble = answered
                    ? new Mirror(cause).call("getStatus").as(Integer.class) != NOT_FOUND
                    : Arrays.stream(cause.getStackTrace())
                            .anyMatch(frame -> frame.getClassName().endsWith(".RestService"));
            if (trouble) {
                throw new SourceException(
                        "The schema registry could not be asked for a record's schema (" + cause
                                + "). Check the format's 'url' option and its credentials. The record is not skipped.",
                        cause);
            }
        }
    }

    Mirror readerSchema() {
        return readerSchema;
    }

    /** The schema that a registry header stands for. */
    Mirror writerSchema(int id) throws BadRecordException {
        byte[] header = ByteBuffer.allocate(REGISTRY_HEADER_SIZE).putInt(1, id).array();
        try {
            return deserializer.field("schemaCoder").call("readSchema", new ByteArrayInputStream(header));
        } catch (Mirror.CallFailed e) {
            failOnRegistryTrouble(e.thrown);
            throw new BadRecordException("The schema registry has no Avro schema with id " + id + ".", e.thrown);
        }
    }

    /** Avro's own plan for reading one schema as another: a {@code Resolver.Action}. */
    static Mirror resolve(Mirror writer, Mirror reader) {
        return reader.neighbour("Resolver").call("resolve", writer.target(), reader.target());
    }

    /** The binary form of a generic value. */
    static byte[] encode(Mirror value, Mirror schema) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Mirror encoder = schema.neighbour("io.EncoderFactory").call("get").call("directBinaryEncoder", bytes, null);
        schema.neighbour("generic.GenericDatumWriter")
                .construct(schema.target())
                .call("write", value.target(), encoder.target());
        return bytes.toByteArray();
    }
}
