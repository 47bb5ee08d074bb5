package io.kafkasrc.config;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.offsets.StandardOffsets;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.Boundedness;
import org.jspecify.annotations.Nullable;

/** Refuses settings that contradict each other, before a job is submitted. */
final class SettingsRules {

    private static final Pattern ADDRESS = Pattern.compile("(?:[\\w.%-]+://)?\\[?[\\w.%:-]+]?:(\\d{1,5})");

    /** Below this a reader could not hold one ordinary fetch while it asks for the next. */
    private static final long MIN_BUFFER_BYTES = 1 << 20;

    private SettingsRules() {}

    /** Throws an {@link IllegalArgumentException} that names the first wrong setting. The client's may be unknown yet. */
    static void check(SourceSettings settings, @Nullable ClientSettings client) {
        if (client != null) {
            checkAddresses(client.bootstrapServers());
        }
        checkSubscription(settings.scan().subscription());
        checkOffsets(settings.scan().start(), "start", settings.scan().subscription(), client);
        OffsetsInitializer stop = settings.scan().stop();
        require(
                stop != null || settings.scan().boundedness() != Boundedness.BOUNDED,
                "setBounded needs offsets to stop at, such as OffsetsInitializer.latest().");
        if (stop != null) {
            checkOffsets(stop, "stop", settings.scan().subscription(), client);
            require(
                    !(stop instanceof StandardOffsets.Earliest),
                    "A read that stops at the earliest offset would be empty. Stop at latest(), a time or given offsets.");
            require(
                    settings.flow().checkpointTriggerCount() == null,
                    "'scan.checkpoint.trigger-count' (setCheckpointTriggerCount) cannot be combined with stop offsets:"
                            + " a checkpoint asked for near the end can keep the job from finishing. Remove one of them.");
        }
        checkFlow(settings.flow());
        checkDeadLetters(settings.policies(), settings.scan().subscription());
    }

    static void checkAddresses(String servers) {
        require(
                !servers.isEmpty(),
                "No brokers were given. Call setBootstrapServers, or set 'properties.bootstrap.servers'.");
        for (String address : servers.split("\\s*,\\s*", 0)) {
            Matcher matcher = ADDRESS.matcher(address);
            require(
                    address.isEmpty() || (matcher.matches() && Integer.parseInt(matcher.group(1)) <= 65_535),
                    "'bootstrap.servers' must be host:port pairs with commas between them, but has '"
                            + address.replaceAll(".*@", "...@") + "'.");
        }
    }

    private static void checkSubscription(Subscription subscription) {
        if (subscription instanceof Subscription.Topics topics) {
            require(!topics.names().isEmpty(), "The list of topics is empty. Name at least one.");
        } else if (subscription instanceof Subscription.Partitions fixed) {
            require(!fixed.partitions().isEmpty(), "The set of partitions is empty. Name at least one.");
            fixed.partitions()
                    .forEach(partition -> require(
                            partition.partition() >= 0,
                            "Partitions are numbered from 0, so there is no " + partition.partition() + " in '"
                                    + partition.topic() + "'."));
        }
        subscription.namedTopics().forEach(SettingsRules::checkTopicName);
    }

    private static void checkTopicName(String name) {
        require(
                TopicNames.isLegal(name),
                "'" + name + "' is not a topic name: Kafka allows up to 249 letters, digits, '.', '_' and '-'."
                        + " Give several topics one by one (in SQL, with ';' between them), and a regular expression as the topic pattern.");
    }

    private static void checkOffsets(
            OffsetsInitializer offsets, String role, Subscription subscription, @Nullable ClientSettings client) {
        require(
                !(offsets instanceof StandardOffsets.Committed)
                        || client == null
                        || client.groupId().isPresent(),
                "The " + role
                        + " position is the group's offsets, but there is no group. Call setGroupId, or set 'properties.group.id'.");
        if (offsets instanceof StandardOffsets.Specific specific) {
            // Apache's connector takes -1, -2 and -3 for latest, earliest and committed.
            specific.offsets()
                    .forEach((partition, offset) -> require(
                            offset >= -3, "The " + role + " offset of " + partition + " cannot be " + offset + "."));
            require(
                    specific.offsets().isEmpty()
                            || subscription instanceof Subscription.Custom
                            || specific.offsets().keySet().stream()
                                    .anyMatch(partition -> names(subscription, partition.topic())),
                    "The " + role + " offsets are all for topics that the source does not read: it reads "
                            + subscription + ".");
        }
    }

    private static void checkFlow(SourceSettings.Flow flow) {
        require(
                flow.bufferBytes() >= MIN_BUFFER_BYTES,
                "'scan.buffer-memory' (setBufferMemory) must be at least 1 MB, but is " + flow.bufferBytes()
                        + " bytes.");
        Duration idle = flow.partitionIdleTimeout();
        require(
                idle == null || idle.toMillis() > 0,
                "'scan.partition-idle-timeout' (setPartitionIdleTimeout) must be at least 1 ms. Leave it out to turn it off.");
        requirePositive(flow.recordsPerSecond(), "'scan.rate-limit.records-per-second' (setRateLimit)");
        requirePositive(flow.checkpointTriggerCount(), "'scan.checkpoint.trigger-count' (setCheckpointTriggerCount)");
    }

    private static void checkDeadLetters(SourceSettings.Policies policies, Subscription subscription) {
        String topic = policies.deadLetterTopic();
        require(
                (policies.onBadRecord() == OnBadRecord.DEAD_LETTER) == (topic != null),
                "'scan.on-bad-record' = 'dead-letter' (setOnBadRecord) and 'scan.dead-letter.topic' (setDeadLetterTopic)"
                        + " go together. Set both or neither.");
        if (topic != null) {
            checkTopicName(topic);
            require(
                    !names(subscription, topic),
                    "'scan.dead-letter.topic' (setDeadLetterTopic) is '" + topic + "', which the source also reads,"
                            + " so a bad record would go round for ever. Choose another topic.");
        }
    }

    private static boolean names(Subscription subscription, String topic) {
        return subscription instanceof Subscription.Matching matching
                ? matching.pattern().matcher(topic).matches()
                : subscription.namedTopics().contains(topic);
    }

    private static void requirePositive(@Nullable Long value, String name) {
        require(
                value == null || value > 0,
                name + " must be above zero, but is " + value + ". Leave it out to turn it off.");
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
