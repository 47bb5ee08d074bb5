package io.kafkasrc.cli.ddl;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** The narrowest SQL type that Flink's JSON format can read all of some values as. */
final class JsonShape {
    /** Deeper values stay JSON text. */
    private static final int MAX_DEPTH = 12;

    /** A nested object with more names is taken for a map. */
    private static final int MAX_FIELDS = 200;

    private static final int MAX_COLUMNS = 1000;
    private static final int MAX_DIGITS = 38;

    /** What Flink's SQL parser takes as a quoted name. */
    private static final Pattern USABLE_NAME = Pattern.compile("(?=.*\\P{IsWhite_Space})[^\\p{Cc}\\p{Cs}]{1,128}");

    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:(T\\d\\d:\\d\\d:\\d\\d(?:\\.(\\d{1,9}))?)(Z)?)?");

    /** The numbers come narrowest first. */
    private enum Kind {
        NULL,
        BOOLEAN,
        BIGINT,
        DECIMAL,
        DOUBLE,
        DATE,
        TIMESTAMP,
        TIMESTAMP_LTZ,
        STRING,
        ARRAY,
        OBJECT
    }

    private static final Set<Kind> NUMBERS = EnumSet.range(Kind.BIGINT, Kind.DOUBLE);

    private final int depth;
    private final Map<String, JsonShape> fields = new LinkedHashMap<>();
    private @Nullable JsonShape element;
    private Kind kind = Kind.NULL;
    private int precision = 3;
    private boolean incomplete;

    /** The shape of whole records. */
    JsonShape() {
        this(0);
    }

    private JsonShape(int depth) {
        this.depth = depth;
    }

    /** Widens this shape to fit {@code value}. */
    void add(JsonNode value) {
        Kind found = kindOf(value);
        if (found == Kind.NULL) {
            return;
        }
        if (NUMBERS.contains(kind) && NUMBERS.contains(found)) {
            kind = Collections.max(List.of(kind, found));
        } else {
            kind = kind == Kind.NULL || kind == found ? found : Kind.STRING;
        }
        if (kind == Kind.OBJECT) {
            value.properties().forEach(field -> addField(field.getKey(), field.getValue()));
        } else if (kind == Kind.ARRAY) {
            element = element == null ? new JsonShape(depth + 1) : element;
            value.forEach(element::add);
        }
    }

    private void addField(String name, JsonNode value) {
        boolean room = fields.size() < (depth == 0 ? MAX_COLUMNS : MAX_FIELDS);
        if (fields.containsKey(name) || (room && USABLE_NAME.matcher(name).matches())) {
            fields.computeIfAbsent(name, key -> new JsonShape(depth + 1)).add(value);
        } else {
            incomplete = true;
        }
    }

    private Kind kindOf(JsonNode value) {
        if (value.isIntegralNumber() && !value.canConvertToLong()) {
            return value.decimalValue().precision() <= MAX_DIGITS ? Kind.DECIMAL : Kind.STRING;
        }
        return switch (value.getNodeType()) {
            case NULL, MISSING -> Kind.NULL;
            case BOOLEAN -> Kind.BOOLEAN;
            case NUMBER -> value.isIntegralNumber() ? Kind.BIGINT : Kind.DOUBLE;
            case ARRAY -> depth < MAX_DEPTH ? Kind.ARRAY : Kind.STRING;
            case OBJECT -> depth < MAX_DEPTH ? Kind.OBJECT : Kind.STRING;
            default -> kindOfText(value.asText());
        };
    }

    private Kind kindOfText(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches() || !isInCalendar(time.group(1) + Objects.toString(time.group(2), "T00:00"))) {
            return Kind.STRING;
        }
        precision = Math.max(precision, Objects.toString(time.group(3), "").length());
        if (time.group(2) == null) {
            return Kind.DATE;
        }
        return time.group(4) == null ? Kind.TIMESTAMP : Kind.TIMESTAMP_LTZ;
    }

    private static boolean isInCalendar(String dateAndTime) {
        try {
            return LocalDateTime.parse(dateAndTime).getYear() > 0;
        } catch (DateTimeParseException e) {
            return false;
        }
    }

    /** The fields of an object, in the order in which they were first seen. */
    Map<String, DataType> columns() {
        Map<String, DataType> columns = new LinkedHashMap<>();
        fields.forEach((name, shape) -> columns.put(name, shape.type()));
        return columns;
    }

    /** Whether some fields are not among the columns: they are too many, or SQL cannot spell their names. */
    boolean isIncomplete() {
        return incomplete;
    }

    private DataType type() {
        return switch (kind) {
            case NULL, STRING -> DataTypes.STRING();
            case BOOLEAN -> DataTypes.BOOLEAN();
            case BIGINT -> DataTypes.BIGINT();
            case DECIMAL -> DataTypes.DECIMAL(MAX_DIGITS, 0);
            case DOUBLE -> DataTypes.DOUBLE();
            case DATE -> DataTypes.DATE();
            case TIMESTAMP -> DataTypes.TIMESTAMP(precision);
            case TIMESTAMP_LTZ -> DataTypes.TIMESTAMP_LTZ(precision);
            case ARRAY -> DataTypes.ARRAY(requireNonNull(element).type());
            case OBJECT ->
                incomplete || fields.isEmpty()
                        ? DataTypes.MAP(DataTypes.STRING(), DataTypes.STRING())
                        : DataTypes.ROW(columns().entrySet().stream()
                                .map(field -> DataTypes.FIELD(field.getKey(), field.getValue()))
                                .toList());
        };
    }
}
