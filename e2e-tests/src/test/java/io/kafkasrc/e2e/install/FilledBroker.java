package io.kafkasrc.e2e.install;

import static io.kafkasrc.broker.Topics.result;
import static io.kafkasrc.e2e.TestKafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;

/** A broker of some release, with the topics that {@link CompactSuite} reads. */
final class FilledBroker implements AutoCloseable {
    private static final String WITHOUT_IDS = " without topic ids";
    private static final List<String> CODECS = List.of("gzip", "snappy", "lz4", "zstd");
    private static final List<String> RELEASE_OF_FORMAT = List.of("0.9.0", "0.10.0");
    private static final int MAGIC_POSITION = 16;

    private final EmbeddedKafka broker;
    private final TestKafka kafka;
    private final List<String> committed = new ArrayList<>();

    /** Takes a cell of the manual's table: a release, perhaps "without topic ids". */
    FilledBroker(String description) throws IOException {
        boolean hasIds = !description.endsWith(WITHOUT_IDS);
        EmbeddedKafka.Builder builder = EmbeddedKafka.builder()
                .version(description.replace(WITHOUT_IDS, ""))
                .config("broker.session.timeout.ms", "120000");
        broker = (hasIds ? builder : builder.config("inter.broker.protocol.version", "2.7")).start();
        kafka = new TestKafka(broker.bootstrapServers());
        writeTransactions();
        writeTables();
        // From 3.0 on, a broker in KRaft mode writes the current format whatever the topic asks for.
        for (int format = 0; format < 2 && description.startsWith("2."); format++) {
            writeOldFormat(format);
        }
        Uuid id = result(kafka.admin().describeTopics(List.of("json")).allTopicNames())
                .get("json")
                .topicId();
        assertThat(!Uuid.ZERO_UUID.equals(id)).as("has topic ids").isEqualTo(hasIds);
    }

    TestKafka kafka() {
        return kafka;
    }

    /** The values that a reader of committed records gets from the topics {@code log-*}. */
    List<String> committed() {
        return committed;
    }

    /** Each codec has a partition, whose log ends in an aborted transaction. */
    private void writeTransactions() {
        kafka.createTopic("log-transactions", CODECS.size());
        for (String codec : CODECS) {
            try (KafkaProducer<byte[], byte[]> producer =
                    kafka.producer(Map.of("transactional.id", codec, "compression.type", codec))) {
                producer.initTransactions();
                for (int round = 0; round < 4; round++) {
                    List<String> values = values(codec + round);
                    producer.beginTransaction();
                    records("log-transactions", CODECS.indexOf(codec), values).forEach(producer::send);
                    producer.flush();
                    if (round % 2 == 0) {
                        producer.commitTransaction();
                        committed.addAll(values);
                    } else {
                        producer.abortTransaction();
                    }
                }
            }
        }
    }

    private void writeOldFormat(int format) throws IOException {
        String topic = kafka.newTopic("log-format", 1, Map.of("message.format.version", RELEASE_OF_FORMAT.get(format)));
        for (String codec : List.of("none", "gzip", "snappy", "lz4")) {
            List<String> values = values(codec + " in format " + format);
            kafka.produce(records(topic, 0, values), Map.of("compression.type", codec, "enable.idempotence", "false"));
            committed.addAll(values);
        }
        Path segment = broker.broker(0).dataDirectory().resolve(topic + "-0/00000000000000000000.log");
        assertThat(Files.readAllBytes(segment)[MAGIC_POSITION]).isEqualTo((byte) format);
    }

    private void writeTables() {
        kafka.createTopic("json", 1);
        kafka.createTopic("avro", 1);
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int n = 0; n < 4; n++) {
            byte[] json = bytes("{\"n\": " + n + ", \"tags\": [\"json\"]}");
            records.add(new ProducerRecord<>("json", 0, 1_700_000_000_000L + n, null, json));
            // Avro writes a small long as one byte of twice its value.
            records.add(new ProducerRecord<>("avro", new byte[] {(byte) (2 * n)}));
        }
        kafka.produce(records);
    }

    private static List<String> values(String prefix) {
        return IntStream.range(0, 100)
                .mapToObj(n -> prefix + " " + n + " " + "x".repeat(n))
                .toList();
    }

    private static List<ProducerRecord<byte[], byte[]>> records(String topic, int partition, List<String> values) {
        return values.stream()
                .map(value -> new ProducerRecord<byte[], byte[]>(topic, partition, null, bytes(value)))
                .toList();
    }

    @Override
    public void close() {
        kafka.close();
        broker.close();
    }
}
