package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.json.ObjectBinder;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random documents, valid and damaged, through the binder and through Jackson. */
class ObjectBinderTest {
    private static final int DOCUMENTS = Integer.getInteger("kafkasrc.format.cases", 30_000) / 10;
    private static final String COLUMNS =
            "id BIGINT, n INT, boxed INT, price DOUBLE, ok BOOLEAN, name STRING, `at` TIMESTAMP_LTZ(9),"
                    + " amount DECIMAL(20, 4), items ARRAY<ROW<n INT, price DOUBLE>>, aRatherLongNameForAProperty ARRAY<BIGINT>";

    private final JsonMapper mapper = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    public record Item(int n, Double price) {}

    public record Order(
            long id,
            int n,
            Integer boxed,
            double price,
            boolean ok,
            String name,
            Instant at,
            BigDecimal amount,
            List<Item> items,
            List<Long> aRatherLongNameForAProperty) {}

    /** Its text shows defaults, and the order in which its setters were called. */
    public static class Filled {
        public Long id = 5L;
        public int n = 7;
        public Boolean ok;
        public List<Item> items = List.of();
        private String calls = "";

        public void setName(String name) {
            calls += "name " + name + n;
        }

        public void setPrice(double price) {
            calls += "price " + price;
        }

        @Override
        public String toString() {
            return Arrays.asList(id, n, ok, items, calls).toString();
        }
    }

    public record Node(int a, int b, int c, int d, Node next) {}

    public record Loose(Map<String, Object> anything, int n) {}

    public record Checked(int n) {
        public Checked {
            Objects.checkIndex(n, 10);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Order.class, Filled.class})
    void whateverItBindsIsWhatJacksonBinds(Class<?> type) throws IOException {
        Table table = Table.of("json", COLUMNS, "timestamp-format.standard", "ISO-8601");
        ObjectBinder binder = new ObjectBinder(mapper, type);
        int validAndBound = 0;
        for (int seed = 0; seed < DOCUMENTS; seed++) {
            Dice dice = new Dice(seed);
            RandomCase documents = RandomCase.ofJson(dice, table, json -> json.row(table.type()));
            boolean valid = seed % 2 == 0;
            byte[] document = (valid ? documents.valid() : documents.mutated()).get();
            Object bound = binder.read(document, 0, document.length);
            if (bound != null) {
                assertThat(bound)
                        .as(new String(document, UTF_8))
                        .hasToString(mapper.readValue(document, type).toString());
                validAndBound += valid ? 1 : 0;
            }
        }
        // The others have such things as an object for a string, which suit a table and not a class.
        assertThat(validAndBound).isGreaterThan(DOCUMENTS / 2 * 2 / 3);
    }

    @Test
    void aClassThatHoldsItselfIsBound() {
        assertThat(read(Node.class, "{\"a\":1,\"next\":{\"b\":2}}"))
                .isEqualTo(new Node(1, 0, 0, 0, new Node(0, 2, 0, 0, null)));
    }

    @Test
    void aConstructorThatThrowsLeavesTheRecordToJackson() {
        assertThat(read(Checked.class, "{\"n\":1}")).isEqualTo(new Checked(1));
        assertThat(read(Checked.class, "{\"n\":11}")).isNull();
    }

    @ParameterizedTest
    @ValueSource(classes = {Loose.class, Map.class, String.class, Runnable.class})
    void aClassThatItCannotSpeedUpIsRefused(Class<?> type) {
        assertThatThrownBy(() -> new ObjectBinder(mapper, type)).isInstanceOf(Unsure.class);
    }

    private Object read(Class<?> type, String json) {
        return new ObjectBinder(mapper, type).read(json.getBytes(UTF_8), 0, json.length());
    }
}
