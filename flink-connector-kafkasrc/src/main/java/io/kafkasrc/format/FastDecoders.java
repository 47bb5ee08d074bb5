package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.avro.AvroRowDecoder;
import io.kafkasrc.format.avro.InstalledAvro;
import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.csv.CsvOptions;
import io.kafkasrc.format.csv.CsvRowDecoder;
import io.kafkasrc.format.json.DebeziumRowDecoder;
import io.kafkasrc.format.json.JsonOptions;
import io.kafkasrc.format.json.JsonRowDecoder;
import io.kafkasrc.format.raw.RawRowDecoder;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks the fast decoder for a format, if there is one that knows all of its options. */
final class FastDecoders {
    /** Options that only writing uses. */
    private static final Pattern FOR_WRITING = Pattern.compile("encode\\..*|map-null-key\\..*|subject");

    private static final Pattern JSON_OPTIONS = Pattern.compile(
            "fail-on-missing-field|ignore-parse-errors|timestamp-format\\.standard|decode\\.json-parser\\.enabled");
    private static final Pattern DEBEZIUM_OPTIONS =
            Pattern.compile("schema-include|ignore-parse-errors|timestamp-format\\.standard");
    /** Each of these acts through the stock format's schemas or its registry client, which the fast decoder uses. */
    private static final Pattern AVRO_OPTIONS = Pattern.compile("codec|encoding|timestamp_mapping\\.legacy"
            + "|(schema-registry\\.)?(url|subject|schema)|(ssl|basic-auth|bearer-auth|properties)(\\..*)?");

    private static final Pattern CSV_OPTIONS = Pattern.compile("(field|array-element)-delimiter"
            + "|(disable-quote|quote|escape)-character|allow-comments|ignore-parse-errors|null-literal|write-.*");

    private static final Pattern RAW_OPTIONS = Pattern.compile("charset|endianness");

    private FastDecoders() {}

    /**
     * The decoder that stands in for an open format; null if the format is none of those that have one.
     *
     * @throws Unsure if it is, but the table has an option or a type that the decoder does not know
     */
    static @Nullable FastDecoder of(StockFormat format, int[] projection) {
        return switch (format.identifier()) {
            case "json" -> json(format, projection);
            case "debezium-json" -> debezium(format, projection);
            case "avro", "avro-confluent" -> avro(format, projection);
            case "csv" -> csv(format, projection);
            case "raw" -> raw(format, projection);
            default -> null;
        };
    }

    private static FastDecoder json(StockFormat format, int[] projection) {
        check(format, JSON_OPTIONS, "org.apache.flink.formats.json.Json");
        boolean throughTree = !format.flag("decode.json-parser.enabled", true);
        return JsonRowDecoder.of(format.physicalType(), projection, jsonOptions(format, throughTree));
    }

    private static FastDecoder debezium(StockFormat format, int[] projection) {
        check(format, DEBEZIUM_OPTIONS, "org.apache.flink.formats.json.debezium.");
        return DebeziumRowDecoder.of(
                format.physicalType(),
                projection,
                format.metadata(),
                jsonOptions(format, true),
                format.flag("schema-include", false));
    }

    private static JsonOptions jsonOptions(StockFormat format, boolean throughTree) {
        return new JsonOptions(
                "ISO-8601".equals(format.options().get("timestamp-format.standard")),
                format.flag("fail-on-missing-field", false),
                format.flag("ignore-parse-errors", false),
                throughTree);
    }

    private static FastDecoder avro(StockFormat format, int[] projection) {
        check(format, AVRO_OPTIONS, "org.apache.flink.formats.avro.");
        boolean hasRegistry = format.identifier().equals("avro-confluent");
        return new AvroRowDecoder(new InstalledAvro(format.schema()), format.physicalType(), projection, hasRegistry);
    }

    private static FastDecoder csv(StockFormat format, int[] projection) {
        check(format, CSV_OPTIONS, "org.apache.flink.formats.csv.");
        return CsvRowDecoder.of(format.physicalType(), projection, csvOptions(format));
    }

    private static CsvOptions csvOptions(StockFormat format) {
        return CsvOptions.of(
                format.options(),
                !format.flag("disable-quote-character", false),
                format.flag("allow-comments", false),
                format.flag("ignore-parse-errors", false));
    }

    private static FastDecoder raw(StockFormat format, int[] projection) {
        check(format, RAW_OPTIONS, "org.apache.flink.formats.raw.");
        if (!Charset.forName(format.options().getOrDefault("charset", "UTF-8")).equals(UTF_8)) {
            throw new Unsure("a character set other than UTF-8");
        }
        boolean bigEndian = !"little-endian".equalsIgnoreCase(format.options().get("endianness"));
        return new RawRowDecoder(format.physicalType().getTypeAt(0), projection, bigEndian);
    }

    private static void check(StockFormat format, Pattern knownOptions, String stockClassPrefix) {
        if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            throw new Unsure("a big-endian processor");
        }
        if (!format.schema().getClass().getName().startsWith(stockClassPrefix)) {
            throw new Unsure("a format that is not Flink's own");
        }
        if (!format.metadata().isEmpty() && !format.identifier().equals("debezium-json")) {
            throw new Unsure("format metadata");
        }
        for (String option : format.options().keySet()) {
            if (!knownOptions.matcher(option).matches()
                    && !FOR_WRITING.matcher(option).matches()) {
                throw new Unsure("the option '" + format.optionName(option) + "'");
            }
        }
    }
}
