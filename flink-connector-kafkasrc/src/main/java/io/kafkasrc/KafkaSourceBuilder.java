package io.kafkasrc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.KafkaRecordDeserializationSchema;
import io.kafkasrc.api.KafkaSubscriber;
import io.kafkasrc.api.NoStoppingOffsetsInitializer;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.ScanFilter;
import io.kafkasrc.config.ClientFiles;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.SettingsDraft;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.config.Subscription;
import io.kafkasrc.serde.RewritingDecoder;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.function.SerializableSupplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link KafkaSource}. It needs brokers, a subscription and a deserializer; everything else has a default.
 *
 * @param <T> the type of the values that the source emits
 */
public final class KafkaSourceBuilder<T> {
    private final Map<String, Object> properties = new HashMap<>();
    private ClientFiles files = ClientFiles.NONE;
    private @Nullable SerializableSupplier<String> rackSupplier;
    private @Nullable RecordDecoder<T> decoder;

    private @Nullable Subscription subscription;
    private OffsetsInitializer start = OffsetsInitializer.earliest();
    private @Nullable OffsetsInitializer stop;
    private Boundedness boundedness = Boundedness.CONTINUOUS_UNBOUNDED;
    private @Nullable ScanFilter filter;
    private @Nullable Long limit;
    private @Nullable Duration discoveryInterval;
    private Assignment assignment = Assignment.BALANCED;

    private OnDataLoss onDataLoss = OnDataLoss.FAIL;
    private OnTopicReplaced onTopicReplaced = OnTopicReplaced.VERIFY;
    private OnMissingTopic onMissingTopic = OnMissingTopic.FAIL;
    private OnBadRecord onBadRecord = OnBadRecord.FAIL;
    private @Nullable String deadLetterTopic;

    private MemorySize bufferMemory = MemorySize.ofMebiBytes(32);
    private @Nullable Duration partitionIdleTimeout;
    private @Nullable Long recordsPerSecond;
    private @Nullable Long checkpointTriggerCount;

    KafkaSourceBuilder() {}

    /** The brokers to contact first, as {@code host:port} pairs with commas between them. */
    public KafkaSourceBuilder<T> setBootstrapServers(String servers) {
        return setProperty(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    }

    /** The consumer group that offsets are committed to and that group offsets come from. The source never joins it. */
    public KafkaSourceBuilder<T> setGroupId(String groupId) {
        return setProperty(ConsumerConfig.GROUP_ID_CONFIG, groupId);
    }

    /** Reads every partition of these topics. One that is listed twice is read once. */
    public KafkaSourceBuilder<T> setTopics(List<String> topics) {
        return subscribe(new Subscription.Topics(Set.copyOf(topics)));
    }

    /** As {@link #setTopics(List)}. */
    public KafkaSourceBuilder<T> setTopics(String... topics) {
        return setTopics(List.of(topics));
    }

    /** Reads every topic whose whole name matches, now or later. */
    public KafkaSourceBuilder<T> setTopicPattern(Pattern pattern) {
        return subscribe(new Subscription.Matching(requireNonNull(pattern, "the topic pattern is null")));
    }

    /** Reads exactly these partitions. */
    public KafkaSourceBuilder<T> setPartitions(Set<TopicPartition> partitions) {
        return subscribe(new Subscription.Partitions(partitions));
    }

    /** Reads the partitions that {@code subscriber} returns. */
    public KafkaSourceBuilder<T> setKafkaSubscriber(KafkaSubscriber subscriber) {
        requireNonNull(subscriber, "the subscriber is null");
        return subscribe(subscriber instanceof Subscription standard ? standard : new Subscription.Custom(subscriber));
    }

    private KafkaSourceBuilder<T> subscribe(Subscription chosen) {
        if (subscription != null) {
            throw new IllegalStateException("The source already reads " + subscription + ", so it cannot also read "
                    + chosen + ". Call one of setTopics, setTopicPattern, setPartitions and setKafkaSubscriber, once.");
        }
        subscription = chosen;
        return this;
    }

    /** Where a job without state starts; the earliest offset by default. State always wins over it. */
    public KafkaSourceBuilder<T> setStartingOffsets(OffsetsInitializer offsets) {
        start = requireNonNull(offsets, "the starting offsets are null");
        return this;
    }

    /** Stops at these offsets, and tells Flink that the input is finite, so that the job can run in batch mode. */
    public KafkaSourceBuilder<T> setBounded(OffsetsInitializer offsets) {
        setUnbounded(offsets);
        boundedness = Boundedness.BOUNDED;
        return this;
    }

    /** Stops at these offsets, but runs as a streaming source until then. */
    public KafkaSourceBuilder<T> setUnbounded(OffsetsInitializer offsets) {
        requireNonNull(offsets, "the stopping offsets are null");
        stop = offsets instanceof NoStoppingOffsetsInitializer ? null : offsets;
        boundedness = Boundedness.CONTINUOUS_UNBOUNDED;
        return this;
    }

    /** Decodes each record where the fetch left it. This is the fastest way to read. */
    public KafkaSourceBuilder<T> setDecoder(RecordDecoder<T> recordDecoder) {
        decoder = requireNonNull(recordDecoder, "the deserializer is null");
        return this;
    }

    /** Deserializes a copy of each whole record. */
    public KafkaSourceBuilder<T> setDeserializer(KafkaRecordDeserializationSchema<T> schema) {
        return setDecoder(schema);
    }

    /** As {@link KafkaRecordDeserializationSchema#valueOnly(DeserializationSchema)}. */
    public KafkaSourceBuilder<T> setValueOnlyDeserializer(DeserializationSchema<T> schema) {
        return setDecoder(KafkaRecordDeserializationSchema.valueOnly(schema));
    }

    /** What the ids of this source's Kafka clients start with; the group id by default. */
    public KafkaSourceBuilder<T> setClientIdPrefix(String prefix) {
        return setProperty(ClientSettings.CLIENT_ID_PREFIX, prefix);
    }

    /** Gives {@code client.rack}, for reading from a near replica. It is called on each TaskManager. */
    public KafkaSourceBuilder<T> setRackIdSupplier(SerializableSupplier<String> supplier) {
        rackSupplier = supplier;
        return this;
    }

    /** A Kafka consumer property, or one of the connector keys that the manual lists. */
    public KafkaSourceBuilder<T> setProperty(String key, String value) {
        return put(key, value);
    }

    /** As {@link #setProperty} for each entry, the defaults of {@code more} included. */
    public KafkaSourceBuilder<T> setProperties(Properties more) {
        flatten(more).forEach(this::put);
        return this;
    }

    /**
     * A Java properties file in UTF-8, whose properties {@link #setProperty} beats. Like the other files, it is read on
     * the JobManager and on each TaskManager, and again when a connection or a login fails. A relative path starts at
     * Flink's configuration directory.
     */
    public KafkaSourceBuilder<T> setPropertiesFile(String path) {
        files = files.withPropertiesFile(path);
        return this;
    }

    /**
     * A directory, such as a mounted secret, in which each file holds the property that it is named after. These beat
     * {@link #setProperty}.
     *
     * @param keys the files to read, which must exist; without any, all but key stores and the like
     */
    public KafkaSourceBuilder<T> setPropertiesDir(String path, String... keys) {
        files = files.withPropertiesDir(path, List.of(keys));
        return this;
    }

    /** A JAAS file with a {@code KafkaClient} section, or with one bare entry. It logs in this source alone. */
    public KafkaSourceBuilder<T> setJaasFile(String path) {
        files = files.withJaasFile(path);
        return this;
    }

    static Map<String, Object> flatten(Properties nested) {
        Map<String, Object> flat = new HashMap<>();
        nested.stringPropertyNames().forEach(key -> flat.put(key, nested.getProperty(key)));
        nested.forEach((key, value) -> flat.put(key.toString(), value));
        return flat;
    }

    private KafkaSourceBuilder<T> put(String key, @Nullable Object value) {
        if (!(value instanceof Serializable)) {
            throw new IllegalArgumentException("The property '" + key + "' is "
                    + (value == null ? "null" : "not serializable") + ". Give it as text.");
        }
        properties.put(key.strip(), value);
        return this;
    }

    /** How often to look for new topics and partitions; zero turns it off. {@code metadata.max.age.ms} or 30 s by default. */
    public KafkaSourceBuilder<T> setDiscoveryInterval(Duration interval) {
        discoveryInterval = interval.isNegative() ? Duration.ZERO : interval;
        return this;
    }

    /** How partitions are dealt out to readers; balanced by default. */
    public KafkaSourceBuilder<T> setAssignment(Assignment choice) {
        assignment = requireNonNull(choice);
        return this;
    }

    /** What to do when records were deleted or truncated before they were read; fail by default. */
    public KafkaSourceBuilder<T> setOnDataLoss(OnDataLoss choice) {
        onDataLoss = requireNonNull(choice);
        return this;
    }

    /** What to do when a topic was re-created or is on another cluster; verify by default. */
    public KafkaSourceBuilder<T> setOnTopicReplaced(OnTopicReplaced choice) {
        onTopicReplaced = requireNonNull(choice);
        return this;
    }

    /** What to do when a listed topic does not exist; fail by default. */
    public KafkaSourceBuilder<T> setOnMissingTopic(OnMissingTopic choice) {
        onMissingTopic = requireNonNull(choice);
        return this;
    }

    /** What to do with a record that cannot be decoded; fail by default. */
    public KafkaSourceBuilder<T> setOnBadRecord(OnBadRecord choice) {
        onBadRecord = requireNonNull(choice);
        return this;
    }

    /** The existing topic, on the same cluster, that {@link OnBadRecord#DEAD_LETTER} writes to. */
    public KafkaSourceBuilder<T> setDeadLetterTopic(String topic) {
        deadLetterTopic = topic.strip();
        return this;
    }

    /** How long the broker must confirm that a partition is caught up before it stops holding event time back. */
    public KafkaSourceBuilder<T> setPartitionIdleTimeout(Duration timeout) {
        partitionIdleTimeout = requireNonNull(timeout);
        return this;
    }

    /** The heap that each reader may fill with fetched data; 32 MB by default. One oversized batch can exceed it. */
    public KafkaSourceBuilder<T> setBufferMemory(MemorySize size) {
        bufferMemory = requireNonNull(size);
        return this;
    }

    /** The most records a second that all readers together read. */
    public KafkaSourceBuilder<T> setRateLimit(long maxRecordsPerSecond) {
        recordsPerSecond = maxRecordsPerSecond;
        return this;
    }

    /** Asks for a checkpoint after about this many records, which bounds what a failure replays. */
    public KafkaSourceBuilder<T> setCheckpointTriggerCount(long records) {
        checkpointTriggerCount = records;
        return this;
    }

    /** Narrows the read to some partitions and offsets, as a pushed-down SQL filter does. Turns commits off. */
    public KafkaSourceBuilder<T> setScanFilter(ScanFilter scanFilter) {
        filter = requireNonNull(scanFilter);
        return this;
    }

    /** Lets each reader finish once it has emitted this many values, as a pushed-down SQL limit does. Turns commits off. */
    public KafkaSourceBuilder<T> setLimit(long values) {
        if (values < 0) {
            throw new IllegalArgumentException("The limit cannot be " + values + ".");
        }
        limit = values;
        return this;
    }

    /**
     * Checks the settings, without contacting Kafka or reading a file, and makes the source.
     *
     * @throws IllegalArgumentException naming a setting that is missing, malformed or contradicts another
     */
    public KafkaSource<T> build() {
        if (subscription == null) {
            throw new IllegalArgumentException("No topic was given. Call setTopics, setTopicPattern or setPartitions.");
        }
        if (decoder == null) {
            throw new IllegalArgumentException(
                    "No deserializer was given. Call setValueOnlyDeserializer, setDeserializer or setDecoder.");
        }
        Duration discovery = requireNonNullElse(discoveryInterval, Duration.ZERO);
        SourceSettings settings = new SourceSettings(
                new SourceSettings.Scan(subscription, start, stop, boundedness, filter, limit, discovery, assignment),
                new SourceSettings.Policies(onDataLoss, onTopicReplaced, onMissingTopic, onBadRecord, deadLetterTopic),
                new SourceSettings.Flow(
                        bufferMemory.getBytes(), partitionIdleTimeout, recordsPerSecond, checkpointTriggerCount),
                new SourceSettings.Commits(false, null),
                new ClientProperties(properties, files, rackSupplier));
        // A projection is given what the deserializers of the properties make, so it has applied them already.
        return new KafkaSource<>(
                SettingsDraft.of(settings, discoveryInterval != null),
                decoder instanceof ProjectingDecoder ? decoder : RewritingDecoder.around(decoder, properties));
    }
}
