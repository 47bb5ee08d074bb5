package io.kafkasrc.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.kafkasrc.KafkaSource;
import io.kafkasrc.broker.Maven;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The jars that a user would have: the packaged connector, a Flink of some version, and jars of their own. */
public final class Jars {
    private static final List<String> FLINK_MODULES = List.of(
            "clients",
            "streaming-java",
            "connector-base",
            "connector-files",
            "table-api-java-bridge",
            "table-planner-loader",
            "table-runtime",
            "json",
            "csv",
            "avro");

    private Jars() {}

    /** The thin jar of this build, or the one at {@code -Dkafkasrc.jar}. Skips the test if there is none. */
    public static Path thin() {
        Path jar =
                Path.of(System.getProperty("kafkasrc.jar", of(KafkaSource.class).toString()));
        assumeTrue(Files.isRegularFile(jar), "needs the packaged connector, as in mvn verify");
        return jar.toAbsolutePath();
    }

    /** The SQL jar beside {@link #thin}. */
    public static Path sql() {
        return Path.of(thin().toString().replaceFirst("\\.jar$", "-sql.jar"));
    }

    /** The thin jar with its libraries, on this version of kafka-clients and the codecs which that brings. */
    public static List<Path> thinWithClients(String version) {
        return join(List.of(thin()), Maven.jars("org.apache.kafka:kafka-clients:" + version), jsonLibraries());
    }

    /** Jackson and the number parser, as the thin jar's pom names them. */
    static List<Path> jsonLibraries() {
        return Stream.of(
                        JavaDoubleParser.class,
                        ObjectMapper.class,
                        JsonParser.class,
                        JsonProperty.class,
                        JavaTimeModule.class)
                .map(Jars::of)
                .toList();
    }

    /** What stands in for a distribution's {@code lib/}, with a logger and any more modules, such as "sql-client". */
    public static List<Path> flink(String version, String... moreModules) {
        Stream<String> modules = Stream.concat(FLINK_MODULES.stream(), Stream.of(moreModules))
                .map(module -> "org.apache.flink:flink-" + module + ":" + version);
        return Maven.jars(Stream.concat(modules, Stream.of("org.slf4j:slf4j-simple:1.7.36"))
                .toArray(String[]::new));
    }

    /** One of Apache's connector jars, without its dependencies. */
    static Path apache(String artifact, String version) {
        return Maven.jars("org.apache.flink:" + artifact + ":" + version).get(0);
    }

    /** Writes a jar that holds one class of these tests and the classes inside it. */
    public static Path pack(Class<?> type, Path directory) throws IOException {
        Path jar = directory.resolve(type.getSimpleName() + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Class<?> member : type.getNestMembers()) {
                String name = member.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry(name));
                try (InputStream code = type.getResourceAsStream("/" + name)) {
                    code.transferTo(out);
                }
            }
        }
        return jar;
    }

    /** Compiles one class of these tests again, for the oldest Java that the connector serves, and returns where to. */
    static Path compileForJava17(Class<?> type, Path directory) {
        Path classes = directory.resolve("classes");
        Path source = Path.of("src/test/java", type.getName().replace('.', '/') + ".java");
        String[] arguments = {
            "--release", "17", "-cp", System.getProperty("java.class.path"), "-d", classes.toString(), source.toString()
        };
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
        return classes;
    }

    @SafeVarargs
    public static List<Path> join(List<Path>... parts) {
        return Stream.of(parts).flatMap(List::stream).toList();
    }

    private static Path of(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
