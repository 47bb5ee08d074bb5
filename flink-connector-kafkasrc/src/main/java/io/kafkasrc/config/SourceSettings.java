package io.kafkasrc.config;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.api.ScanFilter;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.api.connector.source.Boundedness;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the user decided about one source, apart from the decoder.
 *
 * @param scan what to read
 * @param policies what to do when the cluster or the data is not as expected
 * @param flow how fast, and in how much memory
 * @param commits when offsets go to the consumer group
 * @param client how to reach the cluster
 */
public record SourceSettings(Scan scan, Policies policies, Flow flow, Commits commits, ClientProperties client)
        implements Serializable {

    /**
     * What to read.
     *
     * @param stop where partitions end, or null if they never do
     * @param filter what a query has narrowed the read to, or null
     * @param limit how many values each reader emits before it finishes, or null
     * @param discoveryInterval how often to look for new partitions; zero for never
     */
    public record Scan(
            Subscription subscription,
            OffsetsInitializer start,
            @Nullable OffsetsInitializer stop,
            Boundedness boundedness,
            @Nullable ScanFilter filter,
            @Nullable Long limit,
            Duration discoveryInterval,
            Assignment assignment)
            implements Serializable {}

    /**
     * What to do when the cluster or the data is not as expected.
     *
     * @param deadLetterTopic set exactly when {@code onBadRecord} is {@link OnBadRecord#DEAD_LETTER}
     */
    public record Policies(
            OnDataLoss onDataLoss,
            OnTopicReplaced onTopicReplaced,
            OnMissingTopic onMissingTopic,
            OnBadRecord onBadRecord,
            @Nullable String deadLetterTopic)
            implements Serializable {}

    /**
     * How fast to read, and in how much memory. Null turns a feature off.
     *
     * @param bufferBytes per reader
     * @param recordsPerSecond for the whole source
     * @param checkpointTriggerCount for the whole source
     */
    public record Flow(
            long bufferBytes,
            @Nullable Duration partitionIdleTimeout,
            @Nullable Long recordsPerSecond,
            @Nullable Long checkpointTriggerCount)
            implements Serializable {}

    /**
     * When offsets go to the consumer group.
     *
     * @param onCheckpoint whether a completed checkpoint commits its positions
     * @param autoInterval how often to commit while the job takes no checkpoints, or null for never
     */
    public record Commits(boolean onCheckpoint, @Nullable Duration autoInterval) implements Serializable {}
}
