package io.kafkasrc.fetch;

import io.kafkasrc.config.ClientSettings;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.AbstractConfig;

/**
 * The consumer properties that shape a fetch.
 *
 * @param silentWaitMillis the wait once nothing has arrived for that long; longer only where the user left it open
 * @param maxPartitionBytes unlimited unless the user set it, since the planner sizes each partition's share
 */
record FetchOptions(
        int maxWaitMillis,
        int silentWaitMillis,
        int minBytes,
        int maxBytes,
        int maxPartitionBytes,
        IsolationLevel isolation,
        boolean checkCrcs,
        String rack,
        long retryMillis,
        long metadataMaxAgeMillis) {

    /** A third of the empty fetches, yet news of each log often enough that its lag needs no look-up. */
    private static final int SILENT_WAIT_MILLIS = 1500;

    static FetchOptions of(ClientSettings settings, AbstractConfig config, Optional<String> suppliedRack) {
        boolean partitionLimited =
                settings.get(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG).isPresent();
        int minBytes = config.getInt(ConsumerConfig.FETCH_MIN_BYTES_CONFIG);
        int wait = config.getInt(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG);
        // With a minimum, the wait is also how long a lone record is held back.
        boolean waitMatters = minBytes > 1
                || settings.get(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG).isPresent();
        // A wait as long as the request time-out would look like a dead broker.
        int longestWait = config.getInt(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG) * 3 / 4;
        return new FetchOptions(
                Math.min(wait, longestWait),
                Math.min(waitMatters ? wait : SILENT_WAIT_MILLIS, longestWait),
                minBytes,
                config.getInt(ConsumerConfig.FETCH_MAX_BYTES_CONFIG),
                partitionLimited
                        ? Math.max(1, config.getInt(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG))
                        : Integer.MAX_VALUE,
                settings.isolation(),
                config.getBoolean(ConsumerConfig.CHECK_CRCS_CONFIG),
                suppliedRack.orElse(config.getString(ConsumerConfig.CLIENT_RACK_CONFIG)),
                Math.max(1, config.getLong(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG)),
                config.getLong(ConsumerConfig.METADATA_MAX_AGE_CONFIG));
    }
}
