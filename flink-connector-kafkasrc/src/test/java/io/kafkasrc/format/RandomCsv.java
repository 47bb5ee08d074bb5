package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Writes lines of CSV in a random dialect. An odd line also has values that do not suit their columns. */
final class RandomCsv {
    static final List<byte[]> TOKENS = Stream.of(
                    ",", ";", "|", "\t", "\"", "\"\"", "'", "\\", "\n", "\r", "#", " ", "-", "+", ".", "e", "0", "\0",
                    "é", "\ufeff", "true", "null")
            .map(token -> token.getBytes(UTF_8))
            .toList();

    private final Dice dice;
    private final RandomLiterals literals;
    private final Map<String, String> options = new HashMap<>();
    private final boolean fineTimestamps;

    RandomCsv(Dice dice) {
        this.dice = dice;
        literals = new RandomLiterals(dice);
        fineTimestamps = dice.oneIn(6);
        perhaps("field-delimiter", "|", ";", "\t", "\\t", "\\u0001", " ");
        if (dice.oneIn(100)) {
            // It can run two numbers together, which are then handed over.
            options.put("field-delimiter", ".");
        }
        perhaps("array-element-delimiter", "|", "~", "\t");
        perhaps("escape-character", "\\", "\"", "^");
        perhaps("null-literal", "", "null", "\\N", "0", "∅");
        perhaps("allow-comments", "true");
        perhaps("ignore-parse-errors", "true");
        if (dice.oneIn(6)) {
            options.put("disable-quote-character", "true");
            options.put("escape-character", "\\");
        } else {
            perhaps("quote-character", "'", "\"");
        }
    }

    Map<String, String> options() {
        return options;
    }

    String line(RowType type, boolean odd) {
        String delimiter = option("field-delimiter", ",").replace("\\t", "\t").replace("\\u0001", "\1");
        return type.getChildren().stream()
                        .map(column -> field(value(column, odd), delimiter))
                        .collect(joining(delimiter))
                + dice.pick(List.of("", "", "", "\n", "\r\n"));
    }

    private String value(LogicalType type, boolean odd) {
        if (odd && dice.oneIn(8)) {
            return dice.oneIn(4)
                    ? dice.pick(List.of("1582-10-10", " true", "007", " ", "1d"))
                    : dice.pick(RandomJson.ODD_VALUES).replace("\"", "");
        }
        if (type.isNullable() && type.getChildren().isEmpty() && dice.oneIn(12)) {
            if (options.containsKey("null-literal") || options.containsKey("ignore-parse-errors")) {
                return option("null-literal", "");
            }
        }
        String between = option("array-element-delimiter", ";");
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> dice.pick(List.of("true", "false", "TRUE", "False", "1", "no"));
            case TINYINT -> "" + dice.integer(8);
            case SMALLINT -> "" + dice.integer(16);
            case INTEGER -> "" + dice.integer(32);
            case BIGINT -> "" + dice.integer(64);
            case FLOAT, DOUBLE -> literals.number();
            case DECIMAL -> literals.decimal(type);
            // The long text crosses the buffers of Flink's parser.
            case CHAR, VARCHAR -> dice.text().replace("\0", "").repeat(dice.oneIn(100) ? dice.below(1000) : 1);
            case BINARY, VARBINARY -> Base64.getEncoder().encodeToString(dice.bytes(dice.below(20)));
            case DATE ->
                odd
                        ? literals.date()
                        : LocalDate.ofEpochDay(dice.between(-140_000, 99_000)).toString();
            case TIME_WITHOUT_TIME_ZONE -> literals.time(9);
            case ARRAY ->
                Stream.generate(() -> value(type.getChildren().get(0), odd))
                        .limit(dice.size())
                        .collect(joining(between));
            case ROW ->
                type.getChildren().stream().map(part -> value(part, odd)).collect(joining(between));
            default -> literals.timestamp(type, ' ', fineTimestamps);
        };
    }

    private String field(String text, String delimiter) {
        String quote = option("quote-character", "\"");
        String escape = options.get("escape-character");
        Predicate<String> special = ("\r\n#" + delimiter + quote + option("escape-character", ""))::contains;
        List<String> characters =
                text.codePoints().mapToObj(Character::toString).toList();
        boolean needsQuotes =
                text.isEmpty() || (escape == null ? characters.stream().anyMatch(special) : quote.equals(escape));
        if (!options.containsKey("disable-quote-character") && (needsQuotes || dice.oneIn(3))) {
            String escaped = escape == null || escape.equals(quote) ? text : text.replace(escape, escape + escape);
            return quote
                    + escaped.replace(quote, escape == null || dice.oneIn(2) ? quote + quote : escape + quote)
                    + quote;
        }
        return characters.stream()
                .map(c -> special.test(c)
                        ? escape
                                + (dice.oneIn(2)
                                        ? c
                                        : c.replace('\n', 'n')
                                                .replace('\r', 'r')
                                                .replace('\t', 't'))
                        : c)
                .collect(joining());
    }

    private void perhaps(String option, String... values) {
        if (dice.oneIn(3)) {
            options.put(option, dice.pick(List.of(values)));
        }
    }

    private String option(String name, String byDefault) {
        return options.getOrDefault(name, byDefault);
    }
}
