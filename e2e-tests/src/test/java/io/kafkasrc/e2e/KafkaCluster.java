package io.kafkasrc.e2e;

import io.kafkasrc.broker.EmbeddedKafka;
import org.testcontainers.kafka.KafkaContainer;

/** A running Kafka that takes plain-text connections. Each implementation ends with the test JVM. */
interface KafkaCluster {
    String bootstrapServers();

    /**
     * The one at {@code -Dkafkasrc.bootstrap=host:port}; else a container of {@code -Dkafkasrc.image}, which the
     * profile {@code docker} sets; else an embedded one.
     */
    static KafkaCluster fromSystemProperties() {
        String running = System.getProperty("kafkasrc.bootstrap", "");
        String image = System.getProperty("kafkasrc.image", "");
        if (!running.isBlank()) {
            return () -> running;
        }
        return image.isBlank() ? embedded() : container(image);
    }

    private static KafkaCluster embedded() {
        // No test kills this broker, so a starved machine must not get it fenced.
        EmbeddedKafka kafka = EmbeddedKafka.builder()
                .config("broker.session.timeout.ms", "120000")
                .start();
        return kafka::bootstrapServers;
    }

    private static KafkaCluster container(String image) {
        KafkaContainer kafka = new KafkaContainer(image)
                .withEnv("KAFKA_LOG_RETENTION_MS", "-1")
                .withEnv("KAFKA_LOG_CLEANER_BACKOFF_MS", "500")
                .withEnv("KAFKA_LOG_INITIAL_TASK_DELAY_MS", "500")
                .withEnv("KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS", "1000");
        kafka.start();
        return kafka::getBootstrapServers;
    }
}
