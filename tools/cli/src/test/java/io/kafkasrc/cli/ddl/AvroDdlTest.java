package io.kafkasrc.cli.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.SchemaRegistryStandIn;
import io.kafkasrc.broker.Topics;
import io.kafkasrc.cli.Run;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroDdlTest {
    private static final String KEY = """
            {"type":"record","name":"Key","fields":[{"name":"id","type":"long"},
              {"name":"shop","type":{"type":"record","name":"Shop","fields":[{"name":"n","type":"int"}]}}]}""";
    private static final String VALUE = """
            {"type":"record","name":"Order","doc":"it's an order","fields":[
              {"name":"state","type":{"type":"enum","name":"State","symbols":["NEW","PAID"]}},
              {"name":"at","type":{"type":"long","logicalType":"timestamp-micros"}},
              {"name":"buyer","type":["null",{"type":"record","name":"Buyer","fields":[{"name":"name","type":"string"}]}]}]}""";

    @Test
    void statementFromTheRegistrysSchemasReadsTheTopic() throws Exception {
        try (EmbeddedKafka kafka = EmbeddedKafka.builder().start();
                SchemaRegistryStandIn registry = SchemaRegistryStandIn.start()) {
            // Avro doubles each number: the key is 21 and 3, the value PAID, 5 and the buyer "Al".
            produce(
                    kafka,
                    framed(registry.register(KEY), 42, 6),
                    framed(registry.register(VALUE), 2, 10, 2, 4, 'A', 'l'));
            String servers = "--bootstrap-servers=" + kafka.bootstrapServers();

            assertThat(Run.of("ddl", "orders", servers).out()).contains("--schema-registry", "`value` BYTES");
            String ddl = Run.of("ddl", "orders", servers, "--schema-registry", registry.url())
                    .out();

            TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                    "parallelism.default",
                    "1",
                    "rest.bind-address",
                    "127.0.0.1",
                    "jobmanager.bind-host",
                    "127.0.0.1")));
            tables.executeSql(ddl);
            try (CloseableIterator<Row> rows = tables.executeSql(
                            "SELECT key_id, key_shop, `state`, `at`, buyer FROM orders")
                    .collect()) {
                assertThat(rows.next()).hasToString("+I[21, +I[3], PAID, 5, +I[Al]]");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "string"                                                                  | not a record
            {"type":"record","name":"A","fields":[{"name":"a","type":["int","string"]}]} | a union
            {"type":"record","name":"A","fields":[{"name":"a","type":["null","A"]}]}     | contains itself
            """)
    void schemaThatNoTableFitsIsExplained(String schema, String reason) {
        assertThatThrownBy(() -> AvroLayouts.of(schema, "http://registry")).hasMessageContaining(reason);
    }

    @Test
    void loginFileMayBeSavedOnWindowsAndIsNamedIfMissing(@TempDir Path folder) throws Exception {
        Path login = folder.resolve("login");
        try (SchemaRegistryStandIn server = SchemaRegistryStandIn.start()) {
            SchemaRegistry registry = new SchemaRegistry(URI.create(server.url()), login);
            int schema = server.register(KEY);
            assertThatThrownBy(() -> registry.layout(schema, reason -> {}))
                    .hasMessageContaining(login + " for '--schema-registry-login'");

            Files.writeString(login, "\uFEFFann:pw\r\n");

            assertThat(registry.layout(schema, reason -> {})).isPresent();
            assertThat(server.logins()).containsExactly("Basic YW5uOnB3");
        }
    }

    private static byte[] framed(int schema, int... body) {
        ByteBuffer bytes = ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(schema);
        IntStream.of(body).forEach(value -> bytes.put((byte) value));
        return bytes.array();
    }

    private static void produce(EmbeddedKafka kafka, byte[] key, byte[] value) throws Exception {
        Map<String, Object> client = Map.of("bootstrap.servers", kafka.bootstrapServers());
        try (Admin admin = Admin.create(client);
                var producer = new KafkaProducer<>(client, new ByteArraySerializer(), new ByteArraySerializer())) {
            new Topics(admin).create(new NewTopic("orders", 1, (short) 1));
            producer.send(new ProducerRecord<>("orders", key, value)).get();
        }
    }
}
