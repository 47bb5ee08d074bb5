package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.data.Payloads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Has the brokers serve many small fetches and writes, so that their code is compiled, as it is in production. */
public final class BrokerWarmUp {
    /** What the brokers must hold. */
    public static final Dataset DATA = Dataset.of(Payloads.strings(100), 16_000).oneRecordPerBatch();

    private static final int FETCHES_PER_ROUND = 1_000;
    private static final int FETCHES_PER_WRITE = 2;

    /** The optimising compiler starts on a method after at most 15,000 calls. */
    private static final int FEWEST_FETCHES = 20_000;

    private static final double QUIET_SHARE = 0.15;
    private static final Duration LONGEST = Duration.ofSeconds(20);

    private BrokerWarmUp() {}

    /** Returns once the brokers' compilers have gone quiet, or time is up. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing reads what is written.
    public static void run(Map<String, String> clientProperties) {
        Map<String, Object> config = new HashMap<>(clientProperties);
        config.putAll(Map.of("max.partition.fetch.bytes", 200, "linger.ms", 0, "acks", "1"));
        String topic = DATA.topics().getFirst();
        List<TopicPartition> partitions = IntStream.range(0, DATA.partitions())
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            consumer.assign(partitions);
            Stopwatch total = new Stopwatch();
            boolean quiet = false;
            for (int done = 0;
                    (done < FEWEST_FETCHES || !quiet) && !total.hasReached(LONGEST);
                    done += FETCHES_PER_ROUND) {
                Stopwatch round = new Stopwatch();
                long compiled = CompilerThreads.cpuNanosOfChildren();
                consumer.seekToBeginning(partitions);
                for (int fetch = 0; fetch < FETCHES_PER_ROUND && !total.hasReached(LONGEST); fetch++) {
                    consumer.poll(Duration.ofSeconds(1));
                    if (fetch % FETCHES_PER_WRITE == 0) {
                        producer.send(
                                new ProducerRecord<>(topic, fetch / FETCHES_PER_WRITE % partitions.size(), "", ""));
                    }
                }
                quiet = CompilerThreads.cpuNanosOfChildren() - compiled < QUIET_SHARE * round.nanos();
            }
        }
    }
}
