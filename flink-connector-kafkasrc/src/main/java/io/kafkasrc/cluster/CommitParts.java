package io.kafkasrc.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Cuts a commit into requests. A broker writes each as one batch, and refuses one above its limit, by default 1 MB. */
final class CommitParts {
    private static final int MAX_BYTES = 512 << 10;

    /** Rather more than the record of one offset takes beside the names of its group and topic. */
    private static final int BYTES_PER_OFFSET = 80;

    private CommitParts() {}

    static List<Map<TopicPartition, OffsetAndMetadata>> of(String group, Map<TopicPartition, Long> offsets) {
        int bytesBesideTopic = BYTES_PER_OFFSET + group.getBytes(UTF_8).length;
        List<Map<TopicPartition, OffsetAndMetadata>> parts = new ArrayList<>();
        int room = 0;
        for (Map.Entry<TopicPartition, Long> offset : offsets.entrySet()) {
            int bytes = bytesBesideTopic + offset.getKey().topic().length();
            if (bytes > room) {
                parts.add(new HashMap<>());
                room = MAX_BYTES;
            }
            room -= bytes;
            parts.get(parts.size() - 1).put(offset.getKey(), new OffsetAndMetadata(offset.getValue()));
        }
        return parts;
    }
}
