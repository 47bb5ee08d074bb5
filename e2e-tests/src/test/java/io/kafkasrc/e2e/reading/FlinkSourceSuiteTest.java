package io.kafkasrc.e2e.reading;

import static io.kafkasrc.api.OffsetsInitializer.latest;
import static io.kafkasrc.e2e.reading.Reads.strings;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.e2e.TestKafka;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.testframe.environment.MiniClusterTestEnvironment;
import org.apache.flink.connector.testframe.external.ExternalContextFactory;
import org.apache.flink.connector.testframe.external.ExternalSystemSplitDataWriter;
import org.apache.flink.connector.testframe.external.source.DataStreamSourceExternalContext;
import org.apache.flink.connector.testframe.external.source.TestingSourceSettings;
import org.apache.flink.connector.testframe.junit.annotations.TestContext;
import org.apache.flink.connector.testframe.junit.annotations.TestEnv;
import org.apache.flink.connector.testframe.junit.annotations.TestSemantics;
import org.apache.flink.connector.testframe.testsuites.SourceTestSuiteBase;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;

/** Flink's own tests for sources: splits, savepoints, rescaling, metrics, idle readers and a lost TaskManager. */
class FlinkSourceSuiteTest extends SourceTestSuiteBase<String> {
    @TestEnv
    final MiniClusterTestEnvironment flink =
            new MiniClusterTestEnvironment(new MiniClusterResourceConfiguration.Builder()
                    .setConfiguration(Configuration.fromMap(Map.of(
                            "rest.bind-address",
                            "127.0.0.1",
                            "jobmanager.bind-host",
                            "127.0.0.1",
                            "taskmanager.bind-host",
                            "127.0.0.1",
                            "metrics.fetcher.update-interval",
                            "200 ms")))
                    .setNumberSlotsPerTaskManager(6)
                    .build());

    @TestSemantics
    final CheckpointingMode[] semantics = {CheckpointingMode.EXACTLY_ONCE};

    @TestContext
    final ExternalContextFactory<Partitions> partitions = testName -> new Partitions();

    /** Each of the suite's splits is a partition of one topic. */
    static final class Partitions implements DataStreamSourceExternalContext<String> {
        private final TestKafka kafka = TestKafka.shared();
        private final String topic = kafka.newTopic("suite", 1);
        private int count;

        @Override
        public Source<String, ?, ?> createSource(TestingSourceSettings settings) {
            KafkaSourceBuilder<String> source = strings(kafka, topic);
            return (settings.getBoundedness() == Boundedness.BOUNDED ? source.setBounded(latest()) : source).build();
        }

        @Override
        public ExternalSystemSplitDataWriter<String> createSourceSplitDataWriter(TestingSourceSettings settings) {
            int partition = count++;
            if (partition > 0) {
                kafka.growTopic(topic, count);
            }
            return new ExternalSystemSplitDataWriter<>() {
                @Override
                public void writeRecords(List<String> records) {
                    kafka.produce(topic, partition, records);
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public List<String> generateTestData(TestingSourceSettings settings, int split, long seed) {
            Random random = new Random(seed);
            return random.longs(random.nextInt(100, 500))
                    .mapToObj(number -> split + ":" + number)
                    .toList();
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }

        @Override
        public List<URL> getConnectorJarPaths() {
            return List.of();
        }

        @Override
        public void close() {
            kafka.deleteTopic(topic);
        }
    }
}
