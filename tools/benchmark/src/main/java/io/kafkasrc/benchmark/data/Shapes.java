package io.kafkasrc.benchmark.data;

import static org.apache.flink.table.api.DataTypes.ARRAY;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BOOLEAN;
import static org.apache.flink.table.api.DataTypes.DATE;
import static org.apache.flink.table.api.DataTypes.DECIMAL;
import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.MAP;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP;

import io.kafkasrc.benchmark.data.Shape.Column;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that the SQL workloads read. */
public final class Shapes {
    /** A click event of 16 fields. */
    public static final Shape EVENTS = events("events", random -> Text.words(random, 30 + random.nextInt(20)));

    /** The same, with a title in other scripts. */
    public static final Shape FOREIGN_EVENTS = events("foreign", random -> Text.foreignWords(random, 5));

    /** The events, with the names that Java fields have. */
    public static final Shape CAMEL_CASE_EVENTS = new Shape(
            "camel",
            EVENTS.columns().stream()
                    .map(column -> new Column(camelCase(column.name()), column.type(), column.value()))
                    .toList());

    /** An order with a row in a row, an array of rows, an array of strings and a map. */
    public static final Shape ORDERS = shape(
            "orders",
            id("order_id"),
            time("placed_at"),
            row(
                    "customer",
                    id("id"),
                    words("name", 18),
                    row("address", words("street", 24), word("city"), count("zip", 99_999))),
            array(row("items", hex("sku"), count("quantity", 5), amount("price"))),
            array(word("tags")),
            new Column(
                    "attributes",
                    MAP(STRING(), STRING()),
                    random -> new TreeMap<>(Map.of("channel", Text.word(random), "campaign", Text.hex(random, 6)))));

    /** Numbers and times rather than text; its doubles have all their digits. */
    public static final Shape TRADES = shape(
            "trades",
            id("trade_id"),
            word("symbol"),
            decimal("price"),
            decimal("fee"),
            count("quantity", 10_000),
            new Column("volatility", DOUBLE(), Random::nextDouble),
            new Column("delta", DOUBLE(), Random::nextGaussian),
            new Column("settles_on", DATE(), random -> LocalDate.of(2026, 1, 1).plusDays(random.nextInt(365))),
            time("traded_at"));

    /** Few fields, most of their bytes in one. */
    public static final Shape ARTICLES = shape("articles", id("id"), words("title", 60), words("body", 4_000));

    /** 200 columns. */
    public static final Shape WIDE = new Shape(
            "wide",
            IntStream.range(0, 200)
                    .mapToObj(i -> i % 2 == 0 ? count("metric_" + i, 100_000) : word("label_" + i))
                    .toList());

    /** Three short fields. */
    public static final Shape READINGS = shape("readings", count("sensor", 10_000), word("kind"), amount("reading"));

    private Shapes() {}

    private static Shape events(String name, Function<Random, Object> title) {
        return shape(
                name,
                text("event_id", random -> new UUID(random.nextLong(), random.nextLong()).toString()),
                id("user_id"),
                hex("session_id"),
                word("event_type"),
                text(
                        "url",
                        random -> "https://shop.example.com/" + Text.word(random) + "/" + Text.hex(random, 16) + "?ref="
                                + Text.hex(random, 13)),
                text("title", title),
                word("campaign"),
                text("country", random -> Text.pick(random, List.of("US", "DE", "BR", "IN", "JP", "FR", "GB", "NG"))),
                text("device", random -> Text.pick(random, List.of("android", "iphone", "desktop", "tablet"))),
                time("event_time"),
                count("duration_ms", 60_000),
                count("status", 600),
                id("bytes_sent"),
                amount("price"),
                new Column("score", DOUBLE(), random -> random.nextInt(1_000, 1_000_000) / 1e6),
                new Column("logged_in", BOOLEAN(), Random::nextBoolean));
    }

    private static String camelCase(String name) {
        return Pattern.compile("_(.)")
                .matcher(name)
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    }

    private static Shape shape(String name, Column... columns) {
        return new Shape(name, List.of(columns));
    }

    private static Column row(String name, Column... columns) {
        Shape shape = shape(name, columns);
        return new Column(name, shape.rowType(), shape::row);
    }

    private static Column array(Column element) {
        return new Column(
                element.name(),
                ARRAY(element.type()),
                random -> Stream.generate(() -> element.value().apply(random))
                        .limit(1 + random.nextInt(4))
                        .toList());
    }

    private static Column text(String name, Function<Random, Object> value) {
        return new Column(name, STRING(), value);
    }

    private static Column word(String name) {
        return text(name, Text::word);
    }

    private static Column words(String name, int length) {
        return text(name, random -> Text.words(random, length / 2 + random.nextInt(length)));
    }

    private static Column hex(String name) {
        return text(name, random -> Text.hex(random, 16));
    }

    private static Column id(String name) {
        return new Column(name, BIGINT(), random -> random.nextLong(10_000_000_000L));
    }

    private static Column count(String name, int bound) {
        return new Column(name, INT(), random -> random.nextInt(bound));
    }

    private static Column amount(String name) {
        return new Column(name, DOUBLE(), random -> random.nextInt(100_000) / 100.0);
    }

    private static Column decimal(String name) {
        return new Column(name, DECIMAL(12, 4), random -> BigDecimal.valueOf(random.nextInt(100_000_000), 4));
    }

    private static Column time(String name) {
        LocalDateTime first = LocalDateTime.of(2026, 1, 1, 0, 0);
        return new Column(name, TIMESTAMP(3), random -> first.plus(random.nextInt(1_000_000_000), ChronoUnit.MILLIS));
    }
}
