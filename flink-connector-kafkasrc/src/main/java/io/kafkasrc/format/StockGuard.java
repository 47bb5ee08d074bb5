package io.kafkasrc.format;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.format.avro.InstalledAvro;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.json.DebeziumRowDecoder;
import java.util.Arrays;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Keeps one record from doing lasting harm in a stock format, and explains the failures that the format does not. */
interface StockGuard {
    StockGuard NONE = new StockGuard() {};

    /** Called before each record, and returns what the format is to read. */
    default byte[] prepare(byte[] message) {
        return message;
    }

    /** Throws a better failure than the format's, if it has one. */
    default void explain(byte[] message, Exception failure) throws BadRecordException {}

    /** The guard for an open format. */
    static StockGuard of(StockFormat format) {
        return switch (format.identifier()) {
            case "json" -> format.flag("decode.json-parser.enabled", true) ? new Json(format.physicalType()) : NONE;
            case "debezium-json" -> new Debezium(format);
            case "avro", "avro-confluent", "debezium-avro-confluent" -> new Avro(format);
            default -> NONE;
        };
    }

    /**
     * A value of the wrong shape can make the JSON format miss the end of a map, or of an array of containers. It then
     * waits for that end forever, past the end of the record. Zero bytes, which are no JSON, stop it there; a record that it
     * reads to an end never gets as far as them.
     */
    final class Json implements StockGuard {
        private final int stoppers;

        Json(LogicalType type) {
            // Each stopper ends one level.
            stoppers = LogicalTypeChecks.hasNested(type, Json::canMissItsEnd) ? depth(type) + 1 : 0;
        }

        @Override
        public byte[] prepare(byte[] message) {
            if (stoppers == 0 || message.length == 0) {
                return message;
            }
            // Four bytes are at least one character in any encoding. The spaces end a word that the record ends in.
            byte[] stopped = Arrays.copyOf(message, message.length + 4 + 4 * stoppers);
            Arrays.fill(stopped, message.length, message.length + 4, (byte) ' ');
            return stopped;
        }

        private static boolean canMissItsEnd(LogicalType type) {
            return type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET)
                    || (type.is(LogicalTypeRoot.ARRAY) && depth(type) > 1);
        }

        private static int depth(LogicalType type) {
            return type.getChildren().stream()
                    .mapToInt(child -> depth(child) + 1)
                    .max()
                    .orElse(0);
        }
    }

    /** Names the option that says whether records have a schema envelope. */
    record Debezium(StockFormat format) implements StockGuard {
        @Override
        public void explain(byte[] message, Exception failure) throws BadRecordException {
            boolean expected = format.flag("schema-include", false);
            if (DebeziumRowDecoder.hasMember(message, expected ? "op" : "payload")) {
                throw new BadRecordException(
                        "The Debezium record " + (expected ? "has no" : "is wrapped in a") + " schema envelope. Set '"
                                + format.optionName("schema-include") + "' = '" + !expected + "'.",
                        failure);
            }
        }
    }

    /** Keeps a bad record's bytes out of the next record, and trouble with the registry from being a bad record. */
    final class Avro implements StockGuard {
        private @Nullable InstalledAvro avro;

        Avro(StockFormat format) {
            try {
                avro = new InstalledAvro(format.schema());
            } catch (Unsure e) {
                // Avro's JSON encoding keeps no leftovers, and a format that is built otherwise is left as it is.
                avro = null;
            }
        }

        @Override
        public byte[] prepare(byte[] message) {
            if (avro != null) {
                avro.discardLeftovers();
            }
            return message;
        }

        @Override
        public void explain(byte[] message, Exception failure) {
            InstalledAvro.failOnRegistryTrouble(failure);
        }
    }
}
