package io.kafkasrc.table.options;

import static io.kafkasrc.table.options.TableOptions.refusal;
import static io.kafkasrc.table.options.TableOptions.spelling;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.config.DeferredOffsets;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOption;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** Where a table starts and stops, from {@code scan.startup.*} and {@code scan.bounded.*}. */
@SuppressWarnings("deprecation") // See OffsetsInitializer.
public final class Positions {
    /** The values of {@code scan.startup.mode}. */
    public enum StartupMode {
        EARLIEST_OFFSET,
        LATEST_OFFSET,
        GROUP_OFFSETS,
        TIMESTAMP,
        SPECIFIC_OFFSETS
    }

    /** The values of {@code scan.bounded.mode}. */
    public enum BoundedMode {
        UNBOUNDED,
        LATEST_OFFSET,
        GROUP_OFFSETS,
        TIMESTAMP,
        SPECIFIC_OFFSETS
    }

    private static final Pattern PARTITION_AND_OFFSET =
            Pattern.compile("partition\\s*:\\s*(\\d{1,9})\\s*,\\s*offset\\s*:\\s*(-?\\d+)", Pattern.CASE_INSENSITIVE);

    /** The digits of any time from 2001 to 2286, in units other than milliseconds. */
    private static final Map<Integer, String> UNIT_BY_DIGITS = Map.of(10, "seconds", 16, "microseconds");

    private final TableOptions options;

    public Positions(TableOptions options) {
        this.options = options;
    }

    /** Whether the table has an end. */
    public boolean isBounded() {
        return boundedMode() != BoundedMode.UNBOUNDED;
    }

    /** Throws if offsets or a timestamp are given that the mode would pass over. */
    public void refuseUnused() {
        StartupMode startup =
                options.choice(Options.STARTUP_MODE, StartupMode.class).orElse(StartupMode.GROUP_OFFSETS);
        refuseUnused(Options.STARTUP_OFFSETS, Options.STARTUP_MODE, startup, StartupMode.SPECIFIC_OFFSETS);
        refuseUnused(Options.STARTUP_TIMESTAMP, Options.STARTUP_MODE, startup, StartupMode.TIMESTAMP);
        refuseUnused(Options.BOUNDED_OFFSETS, Options.BOUNDED_MODE, boundedMode(), BoundedMode.SPECIFIC_OFFSETS);
        refuseUnused(Options.BOUNDED_TIMESTAMP, Options.BOUNDED_MODE, boundedMode(), BoundedMode.TIMESTAMP);
    }

    /** An upsert table is whole only from its first record, so a group id alone does not move its start. */
    OffsetsInitializer start(Topics topics, boolean upsert) {
        Optional<StartupMode> mode = options.choice(Options.STARTUP_MODE, StartupMode.class);
        boolean groupOptional = mode.isEmpty();
        return switch (mode.orElse(upsert ? StartupMode.EARLIEST_OFFSET : StartupMode.GROUP_OFFSETS)) {
            case EARLIEST_OFFSET -> OffsetsInitializer.earliest();
            case LATEST_OFFSET -> OffsetsInitializer.latest();
            // The group and its reset policy may be in files that exist only on the cluster.
            case GROUP_OFFSETS ->
                new DeferredOffsets(client -> groupOptional && client.groupId().isEmpty()
                        ? OffsetsInitializer.earliest()
                        : OffsetsInitializer.committedOffsets(
                                client.offsetReset().orElse(OffsetResetStrategy.NONE)));
            case TIMESTAMP -> timestamp(Options.STARTUP_TIMESTAMP, Options.STARTUP_MODE);
            case SPECIFIC_OFFSETS -> offsets(Options.STARTUP_OFFSETS, Options.STARTUP_MODE, topics);
        };
    }

    Optional<OffsetsInitializer> stop(Topics topics) {
        return switch (boundedMode()) {
            case UNBOUNDED -> Optional.empty();
            case LATEST_OFFSET -> Optional.of(OffsetsInitializer.latest());
            case GROUP_OFFSETS -> Optional.of(OffsetsInitializer.committedOffsets());
            case TIMESTAMP -> Optional.of(timestamp(Options.BOUNDED_TIMESTAMP, Options.BOUNDED_MODE));
            case SPECIFIC_OFFSETS -> Optional.of(offsets(Options.BOUNDED_OFFSETS, Options.BOUNDED_MODE, topics));
        };
    }

    private BoundedMode boundedMode() {
        return options.choice(Options.BOUNDED_MODE, BoundedMode.class).orElse(BoundedMode.UNBOUNDED);
    }

    private <E extends Enum<E>> void refuseUnused(ConfigOption<?> option, ConfigOption<?> mode, E actual, E needed) {
        if (options.has(option) && actual != needed) {
            throw refusal(
                    "'%s' has no effect unless '%s' = '%s'. Set that mode, or remove the option (in a hint, set it to"
                            + " '').",
                    option.key(), mode.key(), spelling(needed));
        }
    }

    private OffsetsInitializer timestamp(ConfigOption<Long> option, ConfigOption<String> mode) {
        long millis = required(option, mode);
        if (millis < 0) {
            throw refusal("'%s' is in milliseconds since 1970, and cannot be %d.", option.key(), millis);
        }
        String unit = UNIT_BY_DIGITS.get(Long.toString(millis).length());
        if (unit != null) {
            throw refusal(
                    "'%s' is in milliseconds since 1970, but %d looks like %s: as milliseconds it is %s.",
                    option.key(), millis, unit, Instant.ofEpochMilli(millis));
        }
        return OffsetsInitializer.timestamp(millis);
    }

    private OffsetsInitializer offsets(ConfigOption<String> option, ConfigOption<String> mode, Topics topics) {
        String topic = topics.single(option);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (String entry : Topics.entries(option, required(option, mode), ";")) {
            Matcher matcher = PARTITION_AND_OFFSET.matcher(entry);
            if (!matcher.matches() || new BigInteger(matcher.group(2)).bitLength() >= Long.SIZE) {
                throw refusal(
                        "'%s' is written like 'partition:0,offset:42;partition:1,offset:300', which '%s' is not.",
                        option.key(), entry);
            }
            int partition = Integer.parseInt(matcher.group(1));
            if (offsets.put(new TopicPartition(topic, partition), Long.valueOf(matcher.group(2))) != null) {
                throw refusal("'%s' names partition %d twice.", option.key(), partition);
            }
        }
        return OffsetsInitializer.offsets(offsets);
    }

    private <T> T required(ConfigOption<T> option, ConfigOption<String> mode) {
        return options.get(option)
                .orElseThrow(() -> refusal(
                        "'%s' = '%s' needs '%s'.", mode.key(), options.get(mode).orElse(""), option.key()));
    }
}
