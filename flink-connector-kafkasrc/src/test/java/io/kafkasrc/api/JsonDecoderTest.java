package io.kafkasrc.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.kafkasrc.format.ClassPaths;
import io.kafkasrc.state.SourceException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class JsonDecoderTest {

    public record Click(@JsonProperty("user_id") long user, String url, Instant time, List<String> tags) {}

    public static class Counter {
        public String name;
        public int count;
    }

    public record Aliased(@JsonAlias("old") int n) {}

    public record Holder(Aliased inner) {}

    public record NeverNull(
            @JsonSetter(nulls = Nulls.AS_EMPTY) String text) {}

    public record Required(@JsonProperty(required = true) int n) {}

    /** Stands for another copy of Jackson, whose annotations all carry one of this name. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface JacksonAnnotation {}

    @JacksonAnnotation
    @Retention(RetentionPolicy.RUNTIME)
    @interface OtherJsonProperty {}

    public record Inner(@OtherJsonProperty int a) {}

    public record Outer(List<Inner> items) {}

    @Test
    void aRecordIsReadFromItsRangeOfTheBuffer() throws Exception {
        assertThat(decode(
                        Click.class, "{\"url\":\"/ü\",\"extra\":[1],\"user_id\":7,\"time\":\"2024-01-02T03:04:05Z\"}"))
                .containsExactly(new Click(7, "/ü", Instant.parse("2024-01-02T03:04:05Z"), null));
    }

    @Test
    void aPojoIsReadAndNeedsNoKryo() throws Exception {
        assertThat(decode(Counter.class, "{\"name\":\"a\",\"count\":2}"))
                .extracting(counter -> counter.name + counter.count)
                .containsExactly("a2");
        assertThat(JsonDecoder.of(Counter.class).getProducedType()).isInstanceOf(PojoTypeInfo.class);
        assertThat(JsonDecoder.of(Click.class).getProducedType()).isInstanceOf(PojoTypeInfo.class);
    }

    @Test
    void annotationsThatChangeHowValuesAreReadApply() throws Exception {
        assertThat(decode(Aliased.class, "{\"old\":1}")).containsExactly(new Aliased(1));
        assertThat(decode(Holder.class, "{\"inner\":{\"old\":1}}")).containsExactly(new Holder(new Aliased(1)));
        assertThat(decode(NeverNull.class, "{\"text\":null}")).containsExactly(new NeverNull(""));
        assertThatThrownBy(() -> decode(Required.class, "{}")).isInstanceOf(BadRecordException.class);
    }

    @Test
    void itNeedsNoneOfFlinksTableJars() throws Exception {
        assertThat(ClassPaths.runWithout(".*flink-table.*", "org.apache.flink.table.data.RowData", Alone.class))
                .isEqualTo("[Click[user=7, url=é, time=2024-01-02T03:04:05Z, tags=[a]]]");
    }

    public static final class Alone implements Callable<String> {
        @Override
        public String call() throws Exception {
            return decode(
                            Click.class,
                            "{\"tags\":[\"a\"],\"user_id\":7,\"url\":\"\\u00e9\",\"time\":\"2024-01-02T03:04:05Z\"}")
                    .toString();
        }
    }

    @Test
    void aTombstoneAnEmptyValueAndNullGiveNothing() throws Exception {
        for (String value : Arrays.asList(null, "", "null")) {
            assertThat(decode(Click.class, value)).isEmpty();
        }
    }

    @Test
    void badJsonIsABadRecordThatIsNotQuoted() {
        assertThatThrownBy(() -> decode(Click.class, "{\"url\":secret}"))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("is not valid JSON", "line 1")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> decode(Click.class, "{\"user_id\":\"secret\"}"))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("does not fit")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> decode(Click.class, "{\"user_id\":1")).isInstanceOf(BadRecordException.class);
        assertThatThrownBy(() -> decode(Click.class, "{\"x\":" + "[".repeat(100_000)))
                .isInstanceOf(BadRecordException.class);
    }

    @Test
    void aClassThatCannotBeBuiltIsNoBadRecord() {
        assertThatThrownBy(() -> decode(Runnable.class, "{}")).isInstanceOf(SourceException.class);
    }

    @Test
    void annotationsThatWouldBeIgnoredAreRefused() {
        assertThatThrownBy(() -> JsonDecoder.of(Outer.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("OtherJsonProperty");
    }

    private record Range(byte[] array, int offset, int length) implements RecordView.Bytes {}

    private static <T> List<T> decode(Class<T> type, String json) throws Exception {
        Range value =
                json == null ? null : new Range(("}}" + json + "}}").getBytes(UTF_8), 2, json.getBytes(UTF_8).length);
        RecordView onlyValue = (RecordView) Proxy.newProxyInstance(
                RecordView.class.getClassLoader(),
                new Class<?>[] {RecordView.class},
                (view, method, arguments) -> value);
        JsonDecoder<T> decoder = InstantiationUtil.clone(JsonDecoder.of(type));
        decoder.open(null);
        List<T> values = new ArrayList<>();
        decoder.decode(onlyValue, new ListCollector<>(values));
        return values;
    }
}
