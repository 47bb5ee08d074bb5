package io.kafkasrc.e2e.migration;

import static io.kafkasrc.e2e.migration.Leg.Connector.APACHE;
import static io.kafkasrc.e2e.migration.Leg.Connector.KAFKASRC;
import static io.kafkasrc.e2e.migration.Leg.Connector.LEGACY;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.Maven;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import io.kafkasrc.e2e.cli.Cli;
import io.kafkasrc.e2e.install.Jars;
import io.kafkasrc.e2e.install.Jvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.function.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A stateful job changes its connector and its parallelism at each savepoint. Every {@link Leg} checks its results. */
@ExtendWith(TestFlink.class)
class MigrationTest {
    private static final String OLDER_RELEASES = "kafkasrc.older-releases";

    private final TestKafka kafka = TestKafka.shared();
    private final String topic = Rounds.createTopics(kafka);

    @TempDir
    Path directory;

    @Test
    void jobMovesInFromApache5AndBack() throws Exception {
        moveInAndBack(leg -> leg.run(TestFlink.env(leg.parallelism(), leg.configuration())));
    }

    @Test
    @EnabledIfSystemProperty(named = OLDER_RELEASES, matches = "true")
    void jobMovesInFromApache4AndBack() throws Exception {
        moveInAndBack(inOwnJvm("2.0.0", "4.0.1-2.0"));
    }

    @Test
    @EnabledIfSystemProperty(named = OLDER_RELEASES, matches = "true")
    void jobMovesInFromApache3AndBack() throws Exception {
        moveInAndBack(inOwnJvm("1.20.3", "3.4.0-1.20"));
    }

    @Test
    @EnabledIfSystemProperty(named = OLDER_RELEASES, matches = "true")
    void jobMovesInFromFlinkKafkaConsumer() throws Exception {
        ThrowingConsumer<Leg, Exception> flink = inOwnJvm("1.20.3", "3.4.0-1.20");
        Leg legacy = nextLeg(LEGACY, 0, false);
        flink.accept(legacy);

        Leg ours = nextLeg(KAFKASRC, 1, false);
        assertThat(Cli.run("savepoint", "convert", "--to", "kafkasrc", legacy.output(), ours.input())
                        .exited(1)
                        .err())
                .contains("does not save its offsets when a job is stopped");
        convert("savepoint", "kafkasrc", legacy.whileRunning(), ours.input());
        flink.accept(ours);
    }

    private void moveInAndBack(ThrowingConsumer<Leg, Exception> flink) throws Exception {
        Leg before = nextLeg(APACHE, 0, true);
        flink.accept(before);

        Leg ours = nextLeg(KAFKASRC, 1, true);
        Files.move(before.output(), ours.input());
        convert("plan", "kafkasrc", before.plan(), ours.plan());
        flink.accept(ours);
        assertThat(Cli.run("savepoint", "inspect", ours.output()).exited(0).out())
                .as("the sources after the move")
                .contains(topic)
                .doesNotContain("Apache");

        Leg back = nextLeg(APACHE, 2, true);
        convert("savepoint", "apache", ours.output(), back.input());
        convert("plan", "apache", ours.plan(), back.plan());
        flink.accept(back);
    }

    /** Writes the round's records while no job runs. */
    private Leg nextLeg(Leg.Connector connector, int round, boolean withSql) {
        Rounds.produce(kafka, topic, round);
        return new Leg(connector, round, withSql, kafka.bootstrapServers(), topic, directory);
    }

    private static void convert(String what, String connector, Path from, Path to) {
        Cli.run(what, "convert", "--to", connector, from, to).exited(0);
    }

    /** Apache's release brings its own kafka-clients. Our classes and the test libraries come from this JVM's. */
    private ThrowingConsumer<Leg, Exception> inOwnJvm(String flink, String apache) {
        List<Path> jars = Jars.join(
                Jars.flink(flink),
                Maven.jars("org.apache.flink:flink-connector-kafka:" + apache),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(Path::of)
                        .filter(jar -> !jar.toString().matches(".*org.apache.(flink|kafka|logging).*"))
                        .toList());
        return leg -> new Jvm(directory, jars, Leg.class.getName(), leg.arguments()).result();
    }
}
