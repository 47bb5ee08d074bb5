package io.kafkasrc.cli.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.kafkasrc.cli.Connector;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource({
        "1.20, properties.partition.discovery.interval.ms, 10000",
        "2.0, properties.partition.discovery.interval.ms, 10000",
        "2.1, scan.topic-partition-discovery.interval, 10 s",
        "2.2, scan.topic-partition-discovery.interval, 10 s"
    })
    void upsertTableKeepsItsDiscoveryIntervalInTheFormThatApacheTakes(String flink, String key, String value)
            throws IOException {
        CompiledPlan plan = plan(
                flink, "\"connector\":\"upsert-kafkasrc\",\"scan.topic-partition-discovery.interval\":\"10 s\"", "");

        plan.convert(Connector.APACHE);

        assertThat(options(plan)).isEqualTo(Map.of("connector", "upsert-kafka", key, value));
        assertThat(plan.warnings()).isEmpty();
    }

    @Test
    void wayBackDropsEmptyOptionsAndTheSpacesAroundValues() throws IOException {
        CompiledPlan plan = plan("""
                "connector":"kafkasrc", "topic":" clicks ", "topic-pattern":"", "scan.partitions":"",
                "properties.group.id":"", "csv.field-delimiter":" \"""", "");

        plan.convert(Connector.APACHE);

        assertThat(options(plan))
                .isEqualTo(Map.of(
                        "connector",
                        "kafka",
                        "topic",
                        "clicks",
                        "scan.startup.mode",
                        "earliest-offset",
                        "csv.field-delimiter",
                        " "));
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

    private static Map<?, ?> options(CompiledPlan plan) throws IOException {
        ObjectMapper json = new ObjectMapper();
        return json.convertValue(json.readTree(plan.toBytes()).findValue("options"), Map.class);
    }

    private static CompiledPlan plan(String options, String ability) throws IOException {
        return plan("2.2", options, ability);
    }

    private static CompiledPlan plan(String flink, String options, String ability) throws IOException {
        return read("""
                {"flinkVersion":"%s","nodes":[{"id":1,"value":12345678901234567890.10,"scanTableSource":
                  {"table":{"identifier":"t","resolvedTable":{"options":{%s}}},"abilities":[%s]}}]}""".formatted(flink, options, ability));
    }

    private static CompiledPlan read(String text) throws IOException {
        return CompiledPlan.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "plan.json");
    }
}
