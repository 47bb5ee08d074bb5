package io.kafkasrc.e2e.reading;

import static io.kafkasrc.e2e.reading.Reads.start;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.api.JsonDecoder;
import io.kafkasrc.e2e.ManualPage;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the example of the manual's page on formats. */
@ExtendWith(TestFlink.class)
class FormatsManualTest {

    public record Click(String user, String url, long millis) {}

    @Test
    void everyExampleOfThePageIsHere() {
        ManualPage.at("docs/formats.md").assertJavaIsQuotedFrom(getClass());
    }

    @Test
    void jsonBecomesRecordsWithoutKryo() {
        String brokers = TestKafka.shared().bootstrapServers();
        String topic = TestKafka.shared().newTopic("clicks", 1);
        TestKafka.shared()
                .produce(
                        topic, 0, "{\"url\":\"/cart\",\"user\":\"ann\",\"millis\":7,\"more\":[]}", "{\"user\":\"bo\"}");

        KafkaSource<Click> source = KafkaSource.<Click>builder()
                .setBootstrapServers(brokers)
                .setTopics(topic)
                .setDecoder(JsonDecoder.of(Click.class))
                .build();

        start(TestFlink.env(1, Configuration.fromMap(Map.of("pipeline.generic-types", "false"))), source)
                .awaitValues(List.of(new Click("ann", "/cart", 7), new Click("bo", null, 0)));
    }
}
