package io.kafkasrc.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kafkasrc.KafkaSource;
import java.io.File;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class SqlJarTest {
    /** Any other library could clash with a job's own copy, and has to be relocated below our package. */
    private static final List<String> PACKAGES = List.of(
            "io/kafkasrc/", "org/apache/kafka/", "com/github/luben/zstd/", "net/jpountz/", "org/xerial/snappy/");

    @Test
    void holdsTheConnectorAndKafkasClientAndNoOtherPackage() throws Exception {
        File thin = new File(KafkaSource.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        assumeTrue(thin.isFile(), "needs the packaged connector, as in mvn verify");

        try (JarFile jar = new JarFile(thin.getPath().replaceFirst("\\.jar$", "-sql.jar"))) {
            List<String> names = jar.stream().map(JarEntry::getName).toList();

            assertThat(names)
                    .contains(
                            "META-INF/services/org.apache.flink.table.factories.Factory",
                            "org/apache/kafka/common/security/plain/PlainLoginModule.class");
            assertThat(PACKAGES).allMatch(prefix -> names.stream().anyMatch(name -> name.startsWith(prefix)));
            assertThat(names)
                    .filteredOn(
                            name -> name.endsWith(".class") && PACKAGES.stream().noneMatch(name::startsWith))
                    .isEmpty();
        }
    }
}
