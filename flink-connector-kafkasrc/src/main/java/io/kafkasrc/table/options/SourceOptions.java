package io.kafkasrc.table.options;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;

/** Calls the builder method that each table option stands for. */
public final class SourceOptions {
    private SourceOptions() {}

    /** A builder that lacks only its decoder. */
    public static <T> KafkaSourceBuilder<T> builder(TableOptions options, boolean upsert) {
        KafkaSourceBuilder<T> builder = KafkaSource.builder();
        options.under(Options.PROPERTIES_PREFIX).forEach(builder::setProperty);
        String[] keys = options.files().keys().toArray(String[]::new);
        options.get(Options.PROPERTIES_FILE).ifPresent(builder::setPropertiesFile);
        options.get(Options.PROPERTIES_DIR).ifPresent(path -> builder.setPropertiesDir(path, keys));
        options.get(Options.JAAS_FILE).ifPresent(builder::setJaasFile);

        Topics topics = new Topics(options);
        topics.subscribe(builder);
        Positions positions = new Positions(options);
        builder.setStartingOffsets(positions.start(topics, upsert));
        positions.stop(topics).ifPresent(builder::setBounded);

        options.get(Options.DISCOVERY_INTERVAL).ifPresent(builder::setDiscoveryInterval);
        options.choice(Options.ON_DATA_LOSS, OnDataLoss.class).ifPresent(builder::setOnDataLoss);
        options.choice(Options.ON_TOPIC_REPLACED, OnTopicReplaced.class).ifPresent(builder::setOnTopicReplaced);
        options.choice(Options.ON_MISSING_TOPIC, OnMissingTopic.class).ifPresent(builder::setOnMissingTopic);
        options.choice(Options.ON_BAD_RECORD, OnBadRecord.class).ifPresent(builder::setOnBadRecord);
        options.get(Options.DEAD_LETTER_TOPIC).ifPresent(builder::setDeadLetterTopic);
        options.choice(Options.ASSIGNMENT, Assignment.class).ifPresent(builder::setAssignment);
        options.get(Options.PARTITION_IDLE_TIMEOUT).ifPresent(builder::setPartitionIdleTimeout);
        options.get(Options.BUFFER_MEMORY).ifPresent(builder::setBufferMemory);
        options.get(Options.RATE_LIMIT).ifPresent(builder::setRateLimit);
        options.get(Options.CHECKPOINT_TRIGGER_COUNT).ifPresent(builder::setCheckpointTriggerCount);
        return builder;
    }
}
