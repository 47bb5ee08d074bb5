package io.kafkasrc.cli.demo;

import static io.kafkasrc.broker.Topics.result;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.cli.Run;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class DemoTest {
    private static final LocalDateTime NOON = LocalDateTime.of(2026, 1, 1, 12, 0);

    @Test
    void everyClickIsCountedOnceAcrossANewPartitionAndAFailure() {
        Run run = Run.of("demo");

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(run.out())
                .contains("Added partition 2", "restored the last checkpoint")
                .containsPattern(":00 +2 +([\\d,]+) +\\1 +\\1")
                .containsPattern(":05 +3 +([\\d,]+) +\\1 +\\1")
                .containsPattern("([\\d,]{6}) clicks written, \\1 counted: every click was counted exactly once");
    }

    @Test
    void ownClusterIsReadAndLeftAsItWas() throws Exception {
        try (EmbeddedKafka kafka = EmbeddedKafka.builder().start();
                Clicks clicks = new Clicks(kafka.bootstrapServers());
                Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()))) {
            long written = clicks.write(5);
            String servers = "--bootstrap-servers=" + kafka.bootstrapServers();

            Run read = Run.of(
                    "demo",
                    servers,
                    "--topic=clicks",
                    "--property=group.id=live",
                    "--property=enable.auto.commit=true");
            Run missing = Run.of("demo", servers, "--topic=clocks");

            assertThat(read.status()).as(read.toString()).isZero();
            assertThat(read.out()).contains(written + " records read, each counted once.");
            assertThat(missing.status()).isEqualTo(1);
            assertThat(missing.err()).contains("clocks").doesNotContain("\tat ", "Exception");
            assertThat(result(admin.listTopics().names())).containsExactly("clicks");
            assertThat(result(admin.listConsumerGroupOffsets("live").partitionsToOffsetAndMetadata()))
                    .isEmpty();
        }
    }

    @Test
    void topicWithoutServersIsRefused() {
        Run run = Run.of("demo", "--topic", "clicks");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("Missing", "--bootstrap-servers");
    }

    @Test
    void lostOrRepeatedClicksFailTheCheck() {
        assertThat(passes(new Window(NOON, 1, 10, 10))).isTrue();
        assertThat(passes(new Window(NOON, 1, 9, 9))).isFalse();
        assertThat(passes(new Window(NOON, 1, 10, 9))).isFalse();
        assertThat(passes(new Window(NOON, 1, 5, 5), new Window(NOON, 1, 5, 5))).isFalse();
        assertThat(passes()).isFalse();
    }

    private static boolean passes(Window... windows) {
        return Window.report(List.of(windows), Map.of(NOON, 10L), new PrintWriter(Writer.nullWriter()));
    }
}
