package io.kafkasrc.e2e.eventtime;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.api.OffsetsInitializer;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads a topic slowly in a JVM of its own, and fails if the heap that stays in use grows past the buffer. */
final class SmallHeapJob {
    private static final MemorySize BUFFER = MemorySize.ofMebiBytes(8);

    /** One batch, the value made of it, and the Kafka clients with their classes. */
    private static final MemorySize BESIDE_THE_BUFFER = MemorySize.ofMebiBytes(4);

    private SmallHeapJob() {}

    public static void main(String[] arguments) throws Exception {
        Configuration configuration = new Configuration();
        configuration.setString("rest.bind-address", "127.0.0.1");
        configuration.setString("jobmanager.bind-host", "127.0.0.1");
        configuration.setString("taskmanager.memory.network.min", "4m");
        configuration.setString("taskmanager.memory.network.max", "4m");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, configuration);
        KafkaSource<String> source = KafkaSource.<String>builder()
                .setBootstrapServers(arguments[0])
                .setTopics(arguments[1])
                .setBounded(OffsetsInitializer.latest())
                .setBufferMemory(BUFFER)
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "large")
                .filter(new SlowSink())
                .print();
        env.execute();
    }

    /** Its collections of garbage are what makes it slow. */
    private static final class SlowSink extends RichFilterFunction<String> {
        private long before;
        private long growth;
        private int records;

        @Override
        public void open(OpenContext context) {
            before = heapInUse();
        }

        @Override
        public boolean filter(String value) {
            if (++records % 100 == 0) {
                growth = Math.max(growth, heapInUse() - before);
            }
            if (growth > BUFFER.add(BESIDE_THE_BUFFER).getBytes()) {
                throw new IllegalStateException("The heap grew by " + growth + " bytes.");
            }
            return false;
        }

        @Override
        public void close() {
            System.out.println("Read " + records + " records; the heap grew by " + growth + " bytes.");
        }

        /** As the collection left it. A moment later it would include each thread's fresh space to allocate in. */
        private static long heapInUse() {
            System.gc();
            return ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getType() == MemoryType.HEAP)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
        }
    }
}
