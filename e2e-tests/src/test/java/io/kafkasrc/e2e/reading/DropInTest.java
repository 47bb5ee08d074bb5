package io.kafkasrc.e2e.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program for Apache's connector needs other imports, and no other change. */
@ExtendWith(TestFlink.class)
class DropInTest {
    private static final String APACHE = "org.apache.flink.connector.kafka.source.";

    private final TestKafka kafka = TestKafka.shared();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "KafkaSource",
                "KafkaSourceBuilder",
                "enumerator.initializer.OffsetsInitializer",
                "enumerator.initializer.OffsetsInitializer$PartitionOffsetsRetriever",
                "enumerator.subscriber.KafkaSubscriber",
                "reader.deserializer.KafkaRecordDeserializationSchema"
            })
    void everyPublicMethodOfApachesTypeIsHere(String name) throws Exception {
        assertThat(signatures(Class.forName(ours(APACHE + name))))
                .containsAll(signatures(Class.forName(APACHE + name)));
    }

    @Test
    void programGivesTheSameValuesAfterChangingImports(@TempDir Path directory) throws Exception {
        String topic = kafka.newTopic("drop-in", 2);
        kafka.produce(topic, 0, "a", "b");
        kafka.produce(topic, 1, "c", "d");
        String program = Files.readString(
                Path.of(getClass().getResource("Program.java.txt").toURI()));

        assertThat(run(ours(program), directory.resolve("ours"), topic))
                .containsExactlyInAnyOrder("A", "B", "C", "D", "a", "b", "1@1")
                .containsExactlyInAnyOrderElementsOf(run(program, directory.resolve("apache"), topic));
    }

    private static String ours(String names) {
        return names.replaceAll(Pattern.quote(APACHE) + "([a-z]+\\.)+", "io.kafkasrc.api.")
                .replace(APACHE, "io.kafkasrc.");
    }

    private static List<String> signatures(Class<?> type) {
        return Stream.of(type.getMethods())
                .map(method -> (Modifier.isStatic(method.getModifiers()) ? "static " : "")
                        + method.getName()
                        + Stream.of(method.getParameterTypes())
                                .map(Class::getSimpleName)
                                .toList())
                .filter(signature -> !signature.contains("KafkaSourceEnumState"))
                .toList();
    }

    @SuppressWarnings("unchecked")
    private List<String> run(String program, Path directory, String topic) throws Exception {
        Path file = Files.writeString(Files.createDirectory(directory).resolve("Program.java"), program);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, "-proc:none", file.toString());
        assertThat(status).as(messages.toString(UTF_8)).isZero();

        URL classes = directory.toUri().toURL();
        StreamExecutionEnvironment env =
                new TestStreamEnvironment(TestFlink.cluster(), new Configuration(), 1, List.of(), List.of(classes));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes})) {
            return (List<String>) loader.loadClass("Program")
                    .getMethod("run", StreamExecutionEnvironment.class, String.class, String.class, String.class)
                    .invoke(null, env, kafka.bootstrapServers(), topic, DeserializersTest.Shouting.class.getName());
        }
    }
}
