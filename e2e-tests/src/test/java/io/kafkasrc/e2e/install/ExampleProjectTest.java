package io.kafkasrc.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.Maven;
import io.kafkasrc.e2e.ManualPage;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Follows the installation page, outside the checkout, with a Maven repository that lacks the connector. */
class ExampleProjectTest {
    private final ManualPage page = ManualPage.at("docs/install.md");
    private Path directory;
    private Path repository;

    /** Links to everyone else's artifacts, so that they are not downloaded again. */
    @BeforeEach
    void makeRepository(@TempDir Path temporary) throws IOException {
        directory = temporary;
        repository = Files.createDirectory(directory.resolve("repository"));
        Path usual = Maven.jars("org.slf4j:slf4j-api:1.7.36")
                .get(0)
                .resolve("../../../../..")
                .normalize();
        link(usual, repository, "io");
        link(usual.resolve("io"), Files.createDirectory(repository.resolve("io")), "kafkasrc");
    }

    @AfterEach
    void removeLinks() throws IOException {
        try (Stream<Path> files = Files.walk(repository)) {
            for (Path link : files.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    @Test
    void readsATopicOnceThePackageIsInstalled() throws Exception {
        Files.copy(Jars.thin(), directory.resolve(Jars.thin().getFileName()));

        maven(directory, "-Dfile=");

        buildAndRun();
    }

    @Test
    @EnabledIfSystemProperty(
            named = "kafkasrc.clone",
            matches = "true",
            disabledReason = "builds the last commit again")
    void readsATopicOnceACloneIsInstalled() throws Exception {
        Path clone = directory.resolve("kafkasrc");
        String url = "file://" + Path.of("..").toRealPath();
        Process git = new ProcessBuilder("git", "clone", "--quiet", url, clone.toString()).start();
        assertThat(git.waitFor()).isZero();

        maven(clone, "--also-make");

        buildAndRun();
    }

    private void buildAndRun() throws Exception {
        Path project = directory.resolve("read-topic");
        Path sources = Files.createDirectories(project.resolve("src/main/java"));
        Files.writeString(project.resolve("pom.xml"), page.blocks("xml").get(0));
        Files.writeString(sources.resolve("ReadTopic.java"), page.blocks("java").get(0));
        maven(project, "mvn package");
        Path job = project.resolve("target/read-topic-1.0.jar");
        try (JarFile jar = new JarFile(job.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .noneMatch(name -> name.matches("org/(apache/flink|slf4j)/.*"));
        }

        TestKafka kafka = TestKafka.shared();
        String topic = kafka.newTopic("example", 1);
        kafka.produce(topic, 0, "first click", "second click");
        String[] run = {"run", "--target", "local", job.toString(), kafka.bootstrapServers(), topic};
        String output = new Jvm(directory, Jars.flink(FlinkCluster.VERSION), FlinkCluster.COMMAND_LINE, run).result();

        assertThat(output.lines().filter(line -> line.endsWith(" click")))
                .containsExactly("first click", "second click");
    }

    /** Runs the page's {@code mvn} line that contains {@code mark}. */
    private void maven(Path where, String mark) {
        List<String> lines = page.blocks("sh").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("mvn ") && line.contains(mark))
                .toList();
        assertThat(lines).hasSize(1);
        Stream<String> arguments = Stream.of(lines.get(0).split(" ")).skip(1);
        Maven.run(
                where,
                Stream.concat(arguments, Stream.of("-Dmaven.repo.local=" + repository))
                        .toArray(String[]::new));
    }

    private static void link(Path from, Path into, String except) throws IOException {
        try (Stream<Path> groups = Files.list(from)) {
            for (Path group : groups.filter(path -> !path.endsWith(except)).toList()) {
                Files.createSymbolicLink(into.resolve(group.getFileName()), group);
            }
        }
    }
}
