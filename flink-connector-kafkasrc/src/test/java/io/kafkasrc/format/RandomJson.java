package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;

/**
 * Writes one JSON document for a table, in the manner of a random producer: any order, spacing and escaping, with
 * missing and unknown fields. An odd document also has values that do not suit their columns, and repeated names.
 */
final class RandomJson {
    static final List<byte[]> TOKENS = Stream.of(
                    "{", "}", "[", "]", "\"", ",", ":", "\\", "\\u", "\\ud83d", "-", ".", "e", "0", "9", "null", "true",
                    " ", "\0", "é")
            .map(token -> token.getBytes(UTF_8))
            .toList();

    static final List<String> ODD_VALUES = List.of(("null|true|0|-0|-0.0|1.0|-1.9|1e3|1E-2|128|-129|40000|2147483648"
                    + "|-2147483648.5|9223372036854775808|9007199254740993.0|1e39|1e-46|1e999|0e7|0.000|16777217|100.0|1.50"
                    + "|1.00000017881393421514957253748434595763683319091796875001|\"\"|\" 42 \"|\"+42\"|\"4.0\"|\"-0\"|\"1e2\""
                    + "|\"NaN\"|\"TRUE\"|\"aGk\"|\"aG k=\"|\"aG==aGk=\"|\"aGl=\"|\"\\ud83d\"|\"2020-02-30\"|\"0000-01-01\"|\"12:34\""
                    + "|\"24:00:00\"|\"23:59:60\"|\"2020-02-30 00:00:00\"|\"2020-01-02 03:04:05.\"|\"2020-01-02T03:04\"|{}|[]|[[1]]"
                    + "|{\"x\":1,\"x\":2}|{\"a0\":{\"id1\":7}}")
            .split("\\|"));

    private final Dice dice;
    private final RandomLiterals literals;
    private final boolean iso;
    private final boolean everyField;
    private final boolean odd;
    private final boolean fineTimestamps;
    private final boolean shuffled;
    private final boolean spaced;
    private final boolean escapesFreely;

    RandomJson(Dice dice, Table table, boolean odd, boolean fineTimestamps) {
        this.dice = dice;
        literals = new RandomLiterals(dice);
        this.odd = odd;
        this.fineTimestamps = fineTimestamps;
        iso = "ISO-8601".equals(table.options().get("timestamp-format.standard"));
        everyField = table.options().containsKey("fail-on-missing-field");
        shuffled = dice.oneIn(3);
        spaced = dice.oneIn(3);
        escapesFreely = dice.oneIn(5);
    }

    String row(RowType type) {
        List<String> members = new ArrayList<>();
        for (RowType.RowField field : type.getFields()) {
            boolean optional = odd || (field.getType().isNullable() && !everyField);
            if (!(optional && dice.oneIn(12))) {
                members.add(member(field.getName(), value(field.getType())));
            }
            if (odd && dice.oneIn(30)) {
                members.add(member(field.getName(), value(field.getType())));
            }
            if (dice.oneIn(12)) {
                members.add(member("?" + dice.name(), anyValue(0)));
            }
        }
        return object(members);
    }

    /** A Debezium change event. */
    String change(RowType type, boolean enveloped) {
        String op = dice.pick(odd && dice.oneIn(8) ? List.of("t", "cc", "") : List.of("c", "r", "u", "d"));
        boolean hasBefore = (op.equals("u") || op.equals("d")) != (odd && dice.oneIn(10));
        boolean hasAfter = !op.equals("d") != (odd && dice.oneIn(10));
        String source = object(new ArrayList<>(List.of(
                member("db", string(dice.text())),
                member(dice.oneIn(2) ? "schema" : "snapshot", dice.oneIn(2) ? "true" : "null"),
                member("table", value(new VarCharType())),
                member("ts_ms", value(new IntType())))));
        String event = object(new ArrayList<>(List.of(
                member("before", hasBefore ? row(type) : "null"),
                member("after", hasAfter ? row(type) : "null"),
                member("source", dice.oneIn(10) ? "null" : source),
                member("op", string(op)),
                member("ts_ms", value(new IntType())),
                member("transaction", anyValue(0)))));
        return enveloped
                ? object(new ArrayList<>(List.of(member("schema", anyValue(0)), member("payload", event))))
                : event;
    }

    private String value(LogicalType type) {
        if (odd && dice.oneIn(8)) {
            return dice.oneIn(5) ? anyValue(0) : dice.pick(ODD_VALUES);
        }
        if (type.isNullable() && dice.oneIn(12)) {
            return "null";
        }
        List<LogicalType> children = type.getChildren();
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> String.valueOf(dice.oneIn(2));
            case TINYINT -> perhapsQuoted("" + dice.integer(8));
            case SMALLINT -> perhapsQuoted("" + dice.integer(16));
            case INTEGER, INTERVAL_YEAR_MONTH ->
                dice.oneIn(20) ? dice.integer(31) + ".0" : perhapsQuoted("" + dice.integer(32));
            case BIGINT, INTERVAL_DAY_TIME -> perhapsQuoted("" + dice.integer(64));
            case FLOAT, DOUBLE -> perhapsQuoted(literals.number());
            case DECIMAL -> perhapsQuoted(literals.decimal(type));
            case CHAR, VARCHAR -> dice.oneIn(8) ? anyValue(0) : string(dice.text());
            case BINARY, VARBINARY -> string(Base64.getEncoder().encodeToString(dice.bytes(dice.below(20))));
            case DATE -> '"' + literals.date() + '"';
            case TIME_WITHOUT_TIME_ZONE -> '"' + literals.time(9) + '"';
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                '"' + literals.timestamp(type, iso ? 'T' : ' ', fineTimestamps) + '"';
            case ARRAY -> array(() -> value(children.get(0)));
            case MAP -> map(() -> value(children.get(1)));
            case MULTISET -> map(() -> value(new IntType(false)));
            default -> row((RowType) type);
        };
    }

    private String anyValue(int depth) {
        return switch (dice.below(depth < 2 ? 7 : 5)) {
            case 0 -> dice.pick(depth == 0 ? List.of("true", "false") : List.of("true", "false", "null"));
            case 1 -> "" + dice.integer(64);
            case 2 -> literals.number();
            case 3, 4 -> string(dice.text());
            case 5 -> array(() -> anyValue(depth + 1));
            default -> map(() -> anyValue(depth + 1));
        };
    }

    private String perhapsQuoted(String number) {
        return dice.oneIn(15) ? '"' + number + '"' : number;
    }

    private String array(Supplier<String> element) {
        return Stream.generate(() -> space() + element.get() + space())
                .limit(dice.size())
                .collect(Collectors.joining(",", "[", space() + "]"));
    }

    private String map(Supplier<String> value) {
        List<String> members = new ArrayList<>();
        for (int left = dice.size(); left > 0; left--) {
            members.add(member(odd && dice.oneIn(4) ? "k" : dice.name() + left, value.get()));
        }
        return object(members);
    }

    private String object(List<String> members) {
        if (shuffled) {
            dice.shuffle(members);
        }
        return space() + "{" + String.join(",", members) + space() + "}" + space();
    }

    private String member(String name, String value) {
        return space() + string(name) + (dice.oneIn(4) ? space() : "") + ":" + space() + value;
    }

    private String space() {
        return spaced ? dice.pick(List.of("", " ", " ", "\n  ", "\r\n\t")) : "";
    }

    private String string(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(c -> {
            int known = "\"\\\b\f\n\r\t/".indexOf(c);
            if ((escapesFreely && dice.oneIn(4)) || (c < ' ' && known < 0)) {
                for (char unit : Character.toChars(c)) {
                    quoted.append("\\u")
                            .append((c % 2 == 0
                                            ? HexFormat.of()
                                            : HexFormat.of().withUpperCase())
                                    .toHexDigits(unit));
                }
            } else if (known == 0 || known == 1 || (known > 1 && !dice.oneIn(4))) {
                quoted.append('\\').append("\"\\bfnrt/".charAt(known));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted.append('"').toString();
    }
}
