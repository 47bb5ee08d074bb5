package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.batch.TestBatches;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.state.TopicIds;
import io.kafkasrc.wire.ReceiveBuffers;
import io.kafkasrc.wire.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.flink.util.clock.ManualClock;
import org.apache.flink.util.clock.SystemClock;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.MemoryRecords;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fetcher finds the broker that has the records, whatever another broker believes. */
class RoutingTest {
    private static final long POSITION = 100;
    private static final int EPOCH = 5;

    private final ScriptedBroker first = new ScriptedBroker(1);
    private final ScriptedBroker second = new ScriptedBroker(2);
    private final Map<String, String> properties =
            new HashMap<>(Map.of("bootstrap.servers", first.address(), "client.rack", "here"));

    RoutingTest() throws IOException {}

    @AfterEach
    void stop() throws IOException {
        first.close();
        second.close();
    }

    private static PartitionData nothing(long end) {
        return new PartitionData().setHighWatermark(end).setRecords(MemoryRecords.EMPTY);
    }

    private static PartitionData record() {
        ByteBuffer batch = ByteBuffer.wrap(new TestBatches(1).add(2, "none", 1).bytes());
        return nothing(POSITION + 1).setRecords(MemoryRecords.readableRecords(batch.putLong(0, POSITION)));
    }

    private Delivery firstDelivery() {
        try (Fetcher fetcher =
                new BrokerFetcher(new ClientProperties(properties, null), "test", 1 << 20, SystemClock.getInstance())) {
            fetcher.open(List.of(new Feed(
                    TestBatches.PARTITION,
                    TopicIds.fromKafka(ScriptedBroker.TOPIC_ID),
                    POSITION,
                    EPOCH,
                    POSITION + 1)));
            return await().atMost(Duration.ofSeconds(30)).until(fetcher::poll, Objects::nonNull);
        }
    }

    /** The look-ups at a fetcher's start do not show the second broker yet. */
    private MetadataResponseData firstLeading(int epoch) {
        return first.lookups.get() <= 2 ? first.leading(epoch) : first.leading(epoch, second);
    }

    private void secondLeadsUnknownToFirst(int epochOfFirst) {
        first.metadata = () -> firstLeading(epochOfFirst);
        second.metadata = () -> second.leading(epochOfFirst + 1, first);
        second.fetch = request -> record();
    }

    @ParameterizedTest
    @EnumSource(names = {"OFFSET_OUT_OF_RANGE", "NOT_LEADER_OR_FOLLOWER"})
    void leaderOfAnEarlierEpochThanThePositionIsLeftForTheTrueOne(Errors error) {
        secondLeadsUnknownToFirst(EPOCH - 1);
        first.fetch = request -> nothing(-1).setErrorCode(error.code());
        assertThat(firstDelivery()).isInstanceOf(Slice.class);
    }

    @Test
    void leaderThatDoesNotKnowItWasDeposedIsLeftWhenMetadataIsRefreshed() {
        properties.put("metadata.max.age.ms", "2100");
        secondLeadsUnknownToFirst(EPOCH);
        first.fetch = request -> nothing(POSITION);
        assertThat(firstDelivery()).isInstanceOf(Slice.class);
    }

    @Test
    void metadataWithoutBrokersIsAskedForElsewhere() {
        properties.put("bootstrap.servers", first.address() + "," + second.address());
        secondLeadsUnknownToFirst(EPOCH);
        first.metadata = MetadataResponseData::new;
        assertThat(firstDelivery()).isInstanceOf(Slice.class);
    }

    @Test
    void preferredFollowerThatStartedAfterTheLastLookupIsLookedUp() {
        first.metadata = () -> firstLeading(EPOCH);
        first.fetch = request -> nothing(POSITION + 1).setPreferredReadReplica(second.id);
        second.fetch = request -> record();
        assertThat(firstDelivery()).isInstanceOf(Slice.class);
    }

    @Test
    void leaderServesWhileItsPreferredFollowerCannotBeReached() throws IOException {
        first.metadata = () -> first.leading(EPOCH, second);
        first.fetch = request ->
                request.rackId().isEmpty() ? record() : nothing(POSITION + 1).setPreferredReadReplica(second.id);
        second.close();
        assertThat(firstDelivery()).isInstanceOf(Slice.class);
    }

    @Test
    void patienceWithASilentBrokerIsShortAgainAfterAQuickAnswer() throws Exception {
        ClientSettings settings = new ClientProperties(properties, null).load();
        AbstractConfig config = settings.forFetching("test");
        ManualClock clock = new ManualClock();
        try (FetchStats stats = new FetchStats();
                Transport transport = new Transport(config, stats.clientMetrics(), ReceiveBuffers.UNPOOLED)) {
            LeaderLookup lookup = new LeaderLookup(
                    transport, config, FetchOptions.of(settings, config, Optional.empty()), new Troubles(stats, clock));
            Runnable step = () -> {
                lookup.poll(clock.relativeTimeMillis(), List::of, layout -> {});
                transport.poll(5);
            };
            for (int asked = 1; asked <= 3; asked++) {
                int lookups = asked;
                stepUntil(step, () -> first.lookups.get() == lookups);
                first.metadata = () -> first.lookups.get() == 4 ? first.leading(EPOCH) : null;
                clock.advanceTime(Duration.ofSeconds(10));
            }
            stepUntil(step, () -> !lookup.isBusy());

            clock.advanceTime(Duration.ofSeconds(10));
            lookup.request();
            stepUntil(step, () -> first.lookups.get() == 5);
            clock.advanceTime(Duration.ofSeconds(3));
            stepUntil(step, () -> first.lookups.get() == 6);
        }
    }

    private static void stepUntil(Runnable step, Callable<Boolean> condition) {
        await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
            step.run();
            return condition.call();
        });
    }
}
