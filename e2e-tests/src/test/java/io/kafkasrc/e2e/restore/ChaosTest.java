package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.broker.Node;
import io.kafkasrc.broker.Patience;
import io.kafkasrc.broker.TcpProxy;
import io.kafkasrc.broker.Topics;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.DescribeLogDirsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random faults on three brokers, under transactional load. {@code -Dchaos.faults} makes the run longer, and {@code
 * -Dchaos.seed} different.
 */
@ExtendWith(TestFlink.class)
class ChaosTest {
    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final int FAULTS = Integer.getInteger("chaos.faults", 11);

    /** No more faults are injected after this long, for a run that has to fit a time limit. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(Long.getLong("chaos.seconds", 3600));

    /** One topic is on every broker. The other is on two, so that its replicas have somewhere to move. */
    private static final List<String> TOPICS = List.of("wide", "narrow");

    private enum Fault {
        KILL_BROKER,
        MOVE_LEADER,
        MOVE_REPLICAS,
        CUT_CONNECTIONS,
        STALL_CONNECTIONS,
        REFUSE_CONNECTIONS,
        ADD_PARTITION,
        FAIL_TASK,
        FAIL_COORDINATOR,
        RESCALE
    }

    private final Random random = new Random(SEED);
    private final Tally tally = new Tally();
    private final Map<Fault, Integer> injected = new EnumMap<>(Fault.class);
    private EmbeddedKafka cluster;
    private TestKafka kafka;
    private RunningJob job;
    private int readers = 3;
    private int restartsOnCue;

    /** Runs take turns: one lags, so that checkpoints fall inside batches, and the next reads at the end of the log. */
    private boolean lagging = true;

    @TempDir
    Path savepoints;

    @Test
    void everyCommittedRecordArrivesOnceAndInOrderAndNoBrokerFaultRestartsTheJob() throws Exception {
        try (EmbeddedKafka started = EmbeddedKafka.builder()
                        .brokers(3)
                        .listeners(Listener.PROXIED)
                        .start();
                TestKafka client = new TestKafka(started.bootstrapServers())) {
            cluster = started;
            kafka = client;
            kafka.createTopic(new NewTopic("wide", 3, (short) 3).configs(Map.of("min.insync.replicas", "2")));
            kafka.createTopic(new NewTopic("narrow", 2, (short) 2));
            launch(null);
            job.awaitSplits(5);
            try (TransactionalLoad load = new TransactionalLoad(kafka, TOPICS, 2)) {
                load.awaitCommit();
                Patience.await("full replication", this::restoreBrokers);
                injectFaults();
                Patience.await("full replication", this::restoreBrokers);
                load.awaitCommit();
            }
            if (lagging) {
                rescale();
            }
            long records = tally.awaitSameAsConsumer(job, kafka, TOPICS);
            assertThat(job.restarts()).isEqualTo(restartsOnCue);
            System.out.printf("Chaos seed %d: %d records, through %s%n", SEED, records, injected);
        } catch (Exception | AssertionError e) {
            throw new AssertionError("With -Dchaos.seed=" + SEED + ", after " + injected, e);
        }
    }

    private void launch(String savepoint) throws Exception {
        job = RunningJob.of(RunningJob.source(cluster.bootstrapServers(Listener.PROXIED))
                        .setTopics(TOPICS)
                        .setGroupId("chaos")
                        .setRateLimit(lagging ? 50 : 5000)
                        .setDiscoveryInterval(Duration.ofMillis(500))
                        .setDecoder(Tally.DECODER))
                .with("execution.checkpointing.interval", "200 ms")
                .readers(readers)
                .through(tally::count)
                .restarting()
                .from(savepoint)
                .start();
        restartsOnCue = 0;
    }

    /** Deals the kinds like a deck of cards, so that a short run has them all. A kill leads, as it is often refused. */
    private void injectFaults() throws Exception {
        Queue<Fault> deck = new ArrayDeque<>(List.of(Fault.KILL_BROKER));
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        for (int count = 0; count < FAULTS && System.nanoTime() < deadline; ) {
            if (deck.isEmpty()) {
                List<Fault> kinds = new ArrayList<>(List.of(Fault.values()));
                Collections.shuffle(kinds, random);
                deck.addAll(kinds);
            }
            Fault fault = deck.remove();
            if (random.nextInt(3) == 0) {
                cluster.brokers().stream().filter(broker -> !broker.isRunning()).forEach(Node::launch);
            }
            if (tryToInject(fault)) {
                injected.merge(fault, 1, Integer::sum);
                count++;
                job.awaitCheckpoint();
            }
        }
    }

    /** Kafka refuses some changes while a broker is down or a partition is moving. Those do not count. */
    private boolean tryToInject(Fault fault) throws Exception {
        Node broker = cluster.broker(random.nextInt(3));
        String topic = TOPICS.get(random.nextInt(TOPICS.size()));
        try {
            switch (fault) {
                case KILL_BROKER -> {
                    if (!restoreBrokers()) {
                        return false;
                    }
                    broker.kill();
                }
                case MOVE_LEADER -> moveLeader(topic);
                case MOVE_REPLICAS ->
                    Replicas.assign(kafka, "narrow", random.nextInt(2), List.of(broker.id(), (broker.id() + 1) % 3));
                case CUT_CONNECTIONS -> broker.proxy().cut();
                case STALL_CONNECTIONS -> disturb(broker.proxy(), TcpProxy::stall);
                case REFUSE_CONNECTIONS -> disturb(broker.proxy(), TcpProxy::refuse);
                case ADD_PARTITION ->
                    Topics.result(kafka.admin()
                            .createPartitions(Map.of(
                                    topic,
                                    NewPartitions.increaseTo(
                                            Replicas.of(kafka, topic).size() + 1)))
                            .all());
                case FAIL_TASK -> job.failTask(random.nextInt(readers));
                case FAIL_COORDINATOR -> job.failCoordinator();
                case RESCALE -> rescale();
            }
            restartsOnCue += fault == Fault.FAIL_TASK || fault == Fault.FAIL_COORDINATOR ? 1 : 0;
            return true;
        } catch (KafkaException refused) {
            return false;
        }
    }

    /** Says whether one more broker can die without Kafka itself losing records. */
    private boolean restoreBrokers() {
        List<Node> down =
                cluster.brokers().stream().filter(broker -> !broker.isRunning()).toList();
        down.forEach(Node::launch);
        return down.isEmpty()
                && cluster.brokers().stream().allMatch(this::listens)
                && TOPICS.stream().allMatch(topic -> Replicas.areInSync(kafka, topic));
    }

    /** A broker that was killed a moment ago still counts as in sync, but does not answer for itself. */
    private boolean listens(Node broker) {
        try {
            var options = new DescribeLogDirsOptions().timeoutMs(500);
            return !Topics.result(kafka.admin()
                            .describeLogDirs(List.of(broker.id()), options)
                            .allDescriptions())
                    .isEmpty();
        } catch (KafkaException e) {
            return false;
        }
    }

    private void moveLeader(String topic) {
        List<TopicPartitionInfo> partitions = Replicas.of(kafka, topic);
        TopicPartitionInfo partition = partitions.get(random.nextInt(partitions.size()));
        List<Integer> order = new ArrayList<>(partition.replicas().stream()
                .map(replica -> replica.id())
                .limit(topic.equals("wide") ? 3 : 2)
                .toList());
        while (partition.leader() != null && order.get(0) == partition.leader().id()) {
            Collections.rotate(order, 1);
        }
        Replicas.assign(kafka, topic, partition.partition(), order);
        Topics.result(kafka.admin()
                .electLeaders(ElectionType.PREFERRED, Set.of(new TopicPartition(topic, partition.partition())))
                .all());
    }

    /** Checkpoints must go on completing while it lasts. */
    private void disturb(TcpProxy proxy, Consumer<TcpProxy> disturbance) {
        disturbance.accept(proxy);
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            job.awaitCheckpoint();
        }
        proxy.heal();
    }

    private void rescale() throws Exception {
        assertThat(job.restarts()).isEqualTo(restartsOnCue);
        String savepoint = job.stop(savepoints);
        readers = 1 + (readers + random.nextInt(3)) % 4;
        lagging = !lagging;
        launch(savepoint);
    }
}
