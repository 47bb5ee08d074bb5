package io.kafkasrc.table.options;

import static io.kafkasrc.table.options.TableOptions.refusal;

import io.kafkasrc.KafkaSourceBuilder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.configuration.ConfigOption;
import org.apache.kafka.common.TopicPartition;

/** What a table reads, from {@code topic}, {@code topic-pattern} and {@code scan.partitions}. */
final class Topics {
    private final TableOptions options;
    private final List<String> names;

    Topics(TableOptions options) {
        this.options = options;
        this.names = options.list(Options.TOPIC).stream().distinct().toList();
        if (names.isEmpty() != options.has(Options.TOPIC_PATTERN)) {
            throw refusal(
                    names.isEmpty()
                            ? "Set '%s' or '%s'."
                            : "'%s' and '%s' are both set. Remove one (in a hint, set it to '').",
                    Options.TOPIC.key(),
                    Options.TOPIC_PATTERN.key());
        }
    }

    /** The parts of an option's value between separators, stripped; at least one, and none blank. */
    static List<String> entries(ConfigOption<?> option, String value, String separatorPattern) {
        List<String> entries = Arrays.stream(value.split(separatorPattern))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
        if (entries.isEmpty()) {
            throw refusal("'%s' names no partition.", option.key());
        }
        return entries;
    }

    /** The only topic, on behalf of an option that numbers partitions. */
    String single(ConfigOption<?> option) {
        if (names.size() != 1) {
            throw refusal("'%s' needs exactly one name in '%s'.", option.key(), Options.TOPIC.key());
        }
        return names.get(0);
    }

    void subscribe(KafkaSourceBuilder<?> builder) {
        if (options.has(Options.PARTITIONS)) {
            builder.setPartitions(partitions(options.get(Options.PARTITIONS).orElseThrow()));
        } else if (names.isEmpty()) {
            builder.setTopicPattern(pattern(options.get(Options.TOPIC_PATTERN).orElseThrow()));
        } else {
            builder.setTopics(names);
        }
    }

    private Set<TopicPartition> partitions(String numbers) {
        String topic = single(Options.PARTITIONS);
        Set<TopicPartition> partitions = new HashSet<>();
        for (String entry : entries(Options.PARTITIONS, numbers, "[,;]")) {
            if (!entry.matches("\\d{1,9}")) {
                throw refusal("'%s' is written like '0,2,3', and cannot hold '%s'.", Options.PARTITIONS.key(), entry);
            }
            partitions.add(new TopicPartition(topic, Integer.parseInt(entry)));
        }
        return partitions;
    }

    private static Pattern pattern(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw refusal(
                    "'%s' is a regular expression, which '%s' is not: %s.",
                    Options.TOPIC_PATTERN.key(), regex, e.getDescription());
        }
    }
}
