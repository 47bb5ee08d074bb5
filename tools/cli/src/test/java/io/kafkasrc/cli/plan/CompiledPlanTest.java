package io.kafkasrc.cli.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.cli.Connector;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CompiledPlanTest {
    @Test
    void wayBackDropsOptionsThatApacheLacksAndKeepsLiterals() throws IOException {
        CompiledPlan plan =
                plan("\"connector\":\"kafkasrc\",\"scan.buffer-memory\":\"8mb\",\"scan.parallelism\":\"2\"", "");

        plan.convert(Connector.APACHE);

        assertThat(new String(plan.toBytes(), UTF_8))
                .contains("\"kafka\"", "scan.parallelism", "earliest-offset", "12345678901234567890.10")
                .doesNotContain("buffer-memory");
        assertThat(plan.warnings()).singleElement().asString().contains("scan.buffer-memory");
    }

    @Test
    void planThatApacheWouldRunDifferentlyIsRefused() {
        assertThatThrownBy(() -> plan("\"connector\":\"kafkasrc\",\"scan.partitions\":\"0\"", "")
                        .convert(Connector.APACHE))
                .hasMessageContaining("'scan.partitions'");
        assertThatThrownBy(() -> plan("\"connector\":\"kafkasrc\"", "{\"type\":\"FilterPushDown\"}")
                        .convert(Connector.APACHE))
                .hasMessageContaining("'scan.push-down' = 'off'");
    }

    @Test
    void foreignFileOrPlanWithoutKafkaIsRefused() {
        assertThatThrownBy(() -> read("{\"flinkVersion\": hunter2"))
                .hasMessageContaining("at line 1")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> read("")).hasMessageContaining("is not a compiled plan");
        assertThatThrownBy(() -> plan("\"connector\":\"datagen\"", "").convert(Connector.KAFKASRC))
                .hasMessageContaining("no table with the connector kafka or upsert-kafka");
    }

    private static CompiledPlan plan(String options, String ability) throws IOException {
        return read("""
                {"flinkVersion":"2.2","nodes":[{"id":1,"value":12345678901234567890.10,"scanTableSource":
                  {"table":{"identifier":"t","resolvedTable":{"options":{%s}}},"abilities":[%s]}}]}""".formatted(options, ability));
    }

    private static CompiledPlan read(String text) throws IOException {
        return CompiledPlan.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "plan.json");
    }
}
