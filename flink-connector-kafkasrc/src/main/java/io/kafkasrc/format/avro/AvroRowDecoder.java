package io.kafkasrc.format.avro;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.Unsure;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The {@code avro} format, and {@code avro-confluent}, whose records start with the id of their writer's schema. */
public final class AvroRowDecoder implements FastDecoder {
    private static final int MOST_PLANS_KEPT = 1000;

    private final InstalledAvro avro;
    private final RowType type;
    private final int[] projection;
    private final boolean hasRegistry;
    private final AvroInput in = new AvroInput();
    private final Cells result = new Cells(1);
    private final Map<Integer, Plan> plansById = new HashMap<>();
    private @Nullable Plan plan;

    /** How to read the records of one writer's schema, and how only to walk over them. */
    private record Plan(int schemaId, AvroReader reader, AvroReader skipper) {}

    /** A decoder for the projected fields of {@code type}. */
    public AvroRowDecoder(InstalledAvro avro, RowType type, int[] projection, boolean hasRegistry) {
        this.avro = avro;
        this.type = type;
        this.projection = projection.clone();
        this.hasRegistry = hasRegistry;
    }

    @Override
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out)
            throws BadRecordException {
        if (bytes == null) {
            return;
        }
        Plan current = planFor(hasRegistry ? schemaId(bytes, offset, length) : 0);
        int header = hasRegistry ? InstalledAvro.REGISTRY_HEADER_SIZE : 0;
        try {
            in.start(bytes, offset + header, length - header);
            current.reader.read(in, result, 0);
        } catch (Unsure e) {
            // The stock format allocates whatever a record declares, so it gets only one that was walked to its end.
            in.start(bytes, offset + header, length - header);
            current.skipper.read(in, result, 0);
            throw e;
        }
        if (result.isNull(0)) {
            throw new Unsure("a null in place of the record");
        }
        out.collect(in.workspace.toRow(result.get(0), projection.length));
    }

    private static int schemaId(byte[] bytes, int offset, int length) throws BadRecordException {
        if (length < InstalledAvro.REGISTRY_HEADER_SIZE || bytes[offset] != 0) {
            throw new BadRecordException(
                    "The record does not start with the schema registry's header, a zero and a schema id."
                            + " If it is plain Avro, use the 'avro' format.",
                    null);
        }
        return ByteBuffer.wrap(bytes).getInt(offset + 1);
    }

    private Plan planFor(int schemaId) throws BadRecordException {
        Plan found = plan;
        if (found == null || found.schemaId != schemaId) {
            found = plansById.get(schemaId);
            if (found == null) {
                found = newPlan(schemaId, hasRegistry ? avro.writerSchema(schemaId) : avro.readerSchema());
                if (plansById.size() == MOST_PLANS_KEPT) {
                    plansById.clear();
                }
                plansById.put(schemaId, found);
            }
            plan = found;
        }
        return found;
    }

    private Plan newPlan(int schemaId, Mirror writerSchema) {
        AvroReader skipper = (input, cells, i) -> {};
        try {
            Action action = Action.resolve(writerSchema, avro.readerSchema());
            skipper = AvroSkippers.of(action);
            return new Plan(schemaId, AvroReaders.of(action, type, projection), skipper);
        } catch (Unsure e) {
            AvroReader handingOver = (input, cells, i) -> {
                throw e;
            };
            return new Plan(schemaId, handingOver, skipper);
        }
    }
}
