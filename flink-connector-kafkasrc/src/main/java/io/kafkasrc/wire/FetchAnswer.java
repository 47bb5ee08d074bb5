package io.kafkasrc.wire;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * One broker's answer to a {@link FetchQuery}.
 *
 * @param partitions the news for each partition; one that is absent must be asked for again
 * @param throttleMillis how long a quota makes this client wait
 */
public record FetchAnswer(Map<TopicPartition, PartitionAnswer> partitions, int throttleMillis) {}
