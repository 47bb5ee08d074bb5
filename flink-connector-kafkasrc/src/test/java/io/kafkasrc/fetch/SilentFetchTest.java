package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.batch.TestBatches;
import io.kafkasrc.config.ClientProperties;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.util.clock.ManualClock;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.record.MemoryRecords;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SilentFetchTest {

    @ParameterizedTest
    @CsvSource({
        "LONG, client.rack, any, 500, 1500",
        "LONG, fetch.max.wait.ms, 500, 500, 500",
        "LONG, fetch.min.bytes, 2, 500, 500",
        "LONG, request.timeout.ms, 1000, 500, 750",
        "USUAL, client.rack, any, 500, 500",
        "BRIEF, client.rack, any, 20, 20"
    })
    void brokerMayHoldAFetchLongerAfterASilenceUnlessTheWaitMatters(
            Patience patience, String property, String value, int atFirst, int later) throws IOException {
        List<Integer> waits = new CopyOnWriteArrayList<>();
        ManualClock clock = new ManualClock();
        try (ScriptedBroker broker = new ScriptedBroker(1)) {
            broker.metadata = () -> broker.leading(0);
            broker.fetch = request -> {
                waits.add(request.maxWaitMs());
                clock.advanceTime(Duration.ofMillis(400));
                return new PartitionData().setHighWatermark(0).setRecords(MemoryRecords.EMPTY);
            };
            Map<String, String> properties =
                    new HashMap<>(Map.of("bootstrap.servers", broker.address(), property, value));
            try (Fetcher fetcher = new BrokerFetcher(new ClientProperties(properties, null), "test", 1 << 20, clock)) {
                fetcher.setPatience(patience);
                fetcher.open(List.of(new Feed(TestBatches.PARTITION, null, 0, null, Long.MAX_VALUE)));
                await().until(() -> waits.size() > 4);
            }
        }
        // The first fetch does not know yet that the log is empty.
        assertThat(List.of(waits.get(1), waits.get(4))).containsExactly(atFirst, later);
    }
}
