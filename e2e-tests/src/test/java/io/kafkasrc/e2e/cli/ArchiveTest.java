package io.kafkasrc.e2e.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kafkasrc.broker.Jdk;
import io.kafkasrc.cli.Main;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The runnable archive, alone in a folder. */
@ExtendWith(TestFlink.class)
class ArchiveTest {
    @TempDir
    Path folder;

    @Test
    void samplesATopicAndRewindsASavepoint() throws Exception {
        Path thin = Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        String archive = System.getProperty("kafkasrc.archive", thin.toString().replaceFirst("\\.jar$", "-all.jar"));
        assumeTrue(Files.isRegularFile(Path.of(archive)), "needs the packaged command line, as in mvn verify");
        Files.copy(Path.of(archive), folder.resolve("kafkasrc.jar"));
        TestKafka kafka = TestKafka.shared();
        String topic = kafka.newTopic("archive", 1, Map.of("compression.type", "zstd"));
        CountingJob.produce(topic, 0, 0, 3);
        Path savepoint = CountingJob.savepointAfter(CountingJob.source(topic).build(), 3, folder);
        String servers = "--bootstrap-servers=" + kafka.bootstrapServers();

        assertThat(run("ddl", topic, servers)).contains("`value` STRING");
        run("savepoint", "set-offsets", savepoint.getFileName().toString(), "rewound", "--to-earliest", servers);

        assertThat(CountingJob.toEnd(folder.resolve("rewound"), topic).values()).containsExactly("0:0", "0:1", "0:2");
    }

    private String run(String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(Jdk.program("java"), "-XX:TieredStopAtLevel=1", "-jar", "kafkasrc.jar"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
