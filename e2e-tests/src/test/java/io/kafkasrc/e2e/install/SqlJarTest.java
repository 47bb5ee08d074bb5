package io.kafkasrc.e2e.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassFile;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SqlJarTest {
    /** Any other library could clash with a job's own copy, and has to be relocated below our package. */
    private static final List<String> PACKAGES = List.of(
            "io/kafkasrc/", "org/apache/kafka/", "com/github/luben/zstd/", "net/jpountz/", "org/xerial/snappy/");

    @Test
    void holdsTheConnectorAndKafkasClientAndNoOtherPackage() throws Exception {
        try (JarFile jar = new JarFile(Jars.sql().toFile())) {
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

    @Test
    void everyClassLoadsOnJava17() throws Exception {
        try (JarFile jar = new JarFile(Jars.sql().toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    assertThat(ClassFile.of()
                                    .parse(jar.getInputStream(entry).readAllBytes())
                                    .majorVersion())
                            .as(entry.getName())
                            .isLessThanOrEqualTo(ClassFile.JAVA_17_VERSION);
                }
            }
        }
    }

    @Test
    void noticeNamesEachRelocatedLibraryAndOnlyFilesThatAreThere() throws Exception {
        try (JarFile jar = new JarFile(Jars.sql().toFile())) {
            String notice = new String(
                    jar.getInputStream(jar.getEntry("META-INF/NOTICE")).readAllBytes(), UTF_8);
            List<String> names = jar.stream().map(JarEntry::getName).toList();

            assertThat(names.stream()
                            .filter(name -> name.startsWith("io/kafkasrc/shaded/") && name.endsWith(".class"))
                            .map(name ->
                                    String.join(".", List.of(name.split("/")).subList(3, 5)))
                            .distinct())
                    .isNotEmpty()
                    .allMatch(group -> notice.contains("- " + group));
            assertThat(Pattern.compile("META-INF/[\\w-]+")
                            .matcher(notice)
                            .results()
                            .map(MatchResult::group))
                    .isNotEmpty()
                    .isSubsetOf(names);
        }
    }
}
