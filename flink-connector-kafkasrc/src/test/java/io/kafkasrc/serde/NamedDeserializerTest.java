package io.kafkasrc.serde;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.RecordView;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamedDeserializerTest {
    private static final byte[] TEXT = "é".getBytes(UTF_8);

    @ParameterizedTest
    @CsvSource({
        "client.id, é",
        "key.deserializer.encoding, é",
        "value.deserializer.encoding, Ã©",
        "deserializer.encoding, Ã©"
    })
    void textIsUtf8UnlessAPropertyGivesItAnotherEncoding(String property, String expected) {
        NamedDeserializer<String> values = new NamedDeserializer<>(
                Map.of("value.deserializer", StringDeserializer.class.getName(), property, "ISO-8859-1"), false);
        values.open(stub(
                InitializationContext.class,
                SimpleUserCodeClassLoader.create(getClass().getClassLoader())));
        RecordView record = stub(RecordView.class, new Range(TEXT, 0, TEXT.length));

        assertThat(values.read(record, new RecordHeaders())).isEqualTo(expected);
    }

    private record Range(byte[] array, int offset, int length) implements RecordView.Bytes {}

    /** Gives {@code answer} from every method that can return it, and null from the others. */
    private static <T> T stub(Class<T> type, Object answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (stub, method, arguments) -> method.getReturnType().isInstance(answer) ? answer : null));
    }
}
