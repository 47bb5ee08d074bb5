package io.kafkasrc;

import static io.kafkasrc.api.OffsetsInitializer.committedOffsets;
import static io.kafkasrc.api.OffsetsInitializer.earliest;
import static io.kafkasrc.api.OffsetsInitializer.latest;
import static io.kafkasrc.api.OffsetsInitializer.offsets;
import static io.kafkasrc.api.OffsetsInitializer.timestamp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.kafkasrc.api.KafkaSubscriber;
import io.kafkasrc.api.NoStoppingOffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSourceBuilderTest {
    private static final TopicPartition CLICKS = new TopicPartition("clicks", 0);

    /** Building connects to nothing, so the address is never used. */
    private static KafkaSourceBuilder<String> withoutTopics() {
        return KafkaSource.<String>builder()
                .setBootstrapServers("kafka.invalid:9092")
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    private static KafkaSourceBuilder<String> valid() {
        return withoutTopics().setTopics("clicks");
    }

    static Stream<Arguments> wrongSettings() {
        return Stream.of(
                Arguments.of("setTopics", withoutTopics()),
                Arguments.of("list of topics is empty", withoutTopics().setTopics()),
                Arguments.of("'a,b' is not a topic name", withoutTopics().setTopics("a,b")),
                Arguments.of("'' is not a topic name", withoutTopics().setTopics(" ")),
                Arguments.of("'..' is not a topic name", withoutTopics().setTopics("..")),
                Arguments.of("is not a topic name", withoutTopics().setTopics("a".repeat(250))),
                Arguments.of("set of partitions is empty", withoutTopics().setPartitions(Set.of())),
                Arguments.of("no -1 in 'a'", withoutTopics().setPartitions(Set.of(new TopicPartition("a", -1)))),
                Arguments.of("setValueOnlyDeserializer", KafkaSource.builder().setTopics("clicks")),
                Arguments.of("'bootstrap.servers'", valid().setBootstrapServers(" ")),
                Arguments.of("'bootstrap.servers'", valid().setBootstrapServers("kafka.invalid")),
                Arguments.of("'bootstrap.servers'", valid().setBootstrapServers("a.invalid:1;b.invalid:2")),
                Arguments.of("'bootstrap.servers'", valid().setBootstrapServers("kafka.invalid:99999")),
                Arguments.of("setGroupId", valid().setStartingOffsets(committedOffsets())),
                Arguments.of("setGroupId", valid().setBounded(committedOffsets())),
                Arguments.of("earliest offset", valid().setBounded(earliest())),
                Arguments.of("setBounded", valid().setBounded(new NoStoppingOffsetsInitializer())),
                Arguments.of("clicks-0 cannot be -7", valid().setStartingOffsets(offsets(Map.of(CLICKS, -7L)))),
                Arguments.of(
                        "does not read", withoutTopics().setTopics("views").setBounded(offsets(Map.of(CLICKS, 1L)))),
                Arguments.of(
                        "setCheckpointTriggerCount",
                        valid().setBounded(latest()).setCheckpointTriggerCount(5)),
                Arguments.of("setCheckpointTriggerCount", valid().setCheckpointTriggerCount(0)),
                Arguments.of("setRateLimit", valid().setRateLimit(-1)),
                Arguments.of("setBufferMemory", valid().setBufferMemory(new MemorySize(32))),
                Arguments.of("setPartitionIdleTimeout", valid().setPartitionIdleTimeout(Duration.ZERO)),
                Arguments.of("setDeadLetterTopic", valid().setOnBadRecord(OnBadRecord.DEAD_LETTER)),
                Arguments.of("setOnBadRecord", valid().setDeadLetterTopic("bad")),
                Arguments.of(
                        "also reads",
                        valid().setOnBadRecord(OnBadRecord.DEAD_LETTER).setDeadLetterTopic("clicks")),
                Arguments.of("isolation.level", valid().setProperty("isolation.level", "committed")),
                Arguments.of("fetch.max.bytes", valid().setProperty("fetch.max.bytes", "1 MB")),
                Arguments.of("interceptor.classes", valid().setProperty("interceptor.classes", "a.B")),
                Arguments.of("'fetch.max.bytes'", valid().setProperty("fetch.max.byte", "1")),
                Arguments.of("value.deserializer", valid().setProperty("value.deserializer", "no.such.Class")),
                Arguments.of("'group.id'", valid().setProperty("commit.offsets.on.checkpoint", "true")),
                Arguments.of("register.consumer.metrics", valid().setProperty("register.consumer.metrics", "no")),
                Arguments.of(
                        "partition.discovery.interval.ms",
                        valid().setProperty("partition.discovery.interval.ms", "1s")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wrongSettings")
    void wrongSettingIsRefusedByName(String name, KafkaSourceBuilder<?> builder) {
        assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContaining(name);
    }

    @Test
    void secondSubscriptionIsRefusedNamingBoth() {
        assertThatIllegalStateException()
                .isThrownBy(() -> valid().setTopicPattern(Pattern.compile("v.*")))
                .withMessageContainingAll("clicks", "v.*");
    }

    @Test
    void keysOfCommonPlugInsAndOfOtherClientVersionsAreAccepted() {
        KafkaSourceBuilder<String> builder = valid();
        """
        schema.registry.url basic.auth.credentials.source basic.auth.user.info bearer.auth.token specific.avro.reader
        auto.register.schemas use.latest.version schema.registry.ssl.truststore.location key.subject.name.strategy
        max.retries retries.wait.ms http.connect.timeout.ms json.value.type proxy.host region endpoint registry.name
        compression dataFormat avroRecordType apicurio.registry.url oauth.client.id oauth.token.endpoint.uri
        spring.json.trusted.packages key.deserializer.encoding deserializer.encoding default.list.key.serde.inner
        config.providers config.providers.file.class metrics.context.team auto.include.jmx.reporter
        zookeeper.connect flink.partition-discovery.interval-millis flink.poll-timeout topic
        """.lines().flatMap(line -> Stream.of(line.split(" "))).forEach(key -> builder.setProperty(key, "x"));

        assertThat(builder.build().getProducedType()).isEqualTo(Types.STRING);
    }

    @Test
    void standardSubscribersAreTheBuildersOwnSubscriptions() {
        Pattern pattern = Pattern.compile("c.*");
        Map.of(
                        KafkaSubscriber.getTopicListSubscriber(List.of("clicks")), valid(),
                        KafkaSubscriber.getTopicPatternSubscriber(pattern),
                                withoutTopics().setTopicPattern(pattern),
                        KafkaSubscriber.getPartitionSetSubscriber(Set.of(CLICKS)),
                                withoutTopics().setPartitions(Set.of(CLICKS)))
                .forEach((subscriber, same) -> assertThat(
                                withoutTopics().setKafkaSubscriber(subscriber).build())
                        .hasToString(same.build().toString()));
    }

    @Test
    void onlySetBoundedMakesTheSourceBounded() {
        assertThat(valid().setBounded(latest()).build().getBoundedness()).isEqualTo(Boundedness.BOUNDED);
        assertThat(valid().setUnbounded(latest()).build().getBoundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
        assertThat(valid().setBounded(latest())
                        .setUnbounded(new NoStoppingOffsetsInitializer())
                        .build())
                .hasToString(valid().build().toString());
    }

    @Test
    void descriptionSurvivesSerializationAndHoldsNoSecret() throws Exception {
        KafkaSource<String> source = valid().setProperty("ssl.key.password", "hunter2")
                .setProperty("basic.auth.user.info", "me:hunter2")
                .setStartingOffsets(timestamp(0))
                .setBounded(latest())
                .build();

        assertThat(InstantiationUtil.clone(source))
                .hasToString("KafkaSource(topics [clicks] on kafka.invalid:9092, from 1970-01-01T00:00:00Z to latest)");
    }

    @Test
    void defaultsOfPropertiesCountAndLaterChangesDoNot() {
        Properties defaults = new Properties();
        defaults.setProperty("bootstrap.servers", "first.invalid:1");
        KafkaSourceBuilder<String> builder = valid().setProperties(new Properties(defaults));
        KafkaSource<String> source = builder.build();
        builder.setBootstrapServers("second.invalid:2");

        assertThat(source.toString()).contains("first.invalid:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"String", "Short", "Integer", "Long", "Float", "Double", "Boolean", "ByteArray", "Void"})
    void entriesOfOrdinaryTypesNeedNoKryo(String type) {
        String deserializer = "org.apache.kafka.common.serialization." + type + "Deserializer";
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "bootstrap.servers",
                "kafka.invalid:9092",
                "key.deserializer",
                deserializer,
                "value.deserializer",
                deserializer));

        assertThat(KafkaSources.kafka(properties, "clicks")
                        .getProducedType()
                        .getGenericParameters()
                        .values())
                .hasSize(2)
                .noneMatch(GenericTypeInfo.class::isInstance);
    }

    @Test
    void entryPointWithoutDeserializersIsRefusedByName() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KafkaSources.kafka(new Properties(), "clicks"))
                .withMessageContaining("key.deserializer");
    }
}
