package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.cluster.FakeTopic;
import io.kafkasrc.plan.Given;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.SourceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;

/** One random life of a job and its cluster, which ends with the faults healed and everything read. */
final class History {
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e");
    private static final int STEPS = 700;

    /** The offset of the record with the configured start time. Every partition begins with more records than this. */
    private static final long CONFIGURED_START = 2;

    private final Random random;
    private final FakeCluster cluster = new FakeCluster();
    private final Given given = new Given();
    private final SimulatedJob job = new SimulatedJob(cluster);
    private final Invariants invariants = new Invariants(job, given);
    private final Map<UUID, String> contents = new HashMap<>();
    private final Map<String, FakeTopic> deleted = new HashMap<>();
    private final List<Map<String, TopicInfo>> pastMetadata = new ArrayList<>();

    /** Streams that began after the job was known to cover them, so that it must read them from their first record. */
    private final Set<Downstream.Stream> bornLater = new HashSet<>();

    private final boolean byPattern;

    /** The subscription is a window over the names that only moves up, so a removed topic never comes back. */
    private int firstSubscribed;

    private int lastSubscribed = 2;

    History(long seed) {
        // Neighbouring seeds would begin with nearly the same numbers.
        random = new Random(new SplittableRandom(seed).nextLong());
        byPattern = random.nextBoolean();
        given.start = OffsetsInitializer.timestamp(10 * CONFIGURED_START);
        given.stop = random.nextInt(5) == 0 ? OffsetsInitializer.latest() : null;
        given.assignment = random.nextInt(4) == 0 ? Assignment.CO_PARTITIONED : Assignment.BALANCED;
        given.onTopicReplaced = pick(List.of(OnTopicReplaced.values()));
        given.onDataLoss = OnDataLoss.CONTINUE;
        given.onMissingTopic = OnMissingTopic.WAIT;
        job.downstream.starts = stream -> bornLater.contains(stream) ? Set.of(0L) : Set.of(0L, CONFIGURED_START);
    }

    void run() throws Exception {
        NAMES.stream()
                .filter(name -> given.stop != null || random.nextInt(3) > 0)
                .forEach(this::create);
        Map<Downstream.Stream, Long> endsAtStart = ends();
        restart(1 + random.nextInt(4));
        for (int step = 0; step < STEPS; step++) {
            stepOrFailOver();
            invariants.afterStep();
        }
        cluster.outage = null;
        cluster.staleMetadata = null;
        cluster.topics.values().forEach(topic -> topic.logs().forEach(log -> log.leaderless = false));
        if (job.enumerator.snapshotState(0).isBlank()) {
            restart(job.tasks.length);
        }
        Map<Downstream.Stream, Long> due = given.stop == null ? ends() : endsAtStart;
        for (int tries = 0; tries < 20 && !hasRead(due); tries++) {
            job.runFor(4);
            invariants.afterCheckpoint(contents);
        }
        assertThat(hasRead(due))
                .as("finished: %s; read up to %s of %s", job.isFinished(), job.downstream.committed(), due)
                .isTrue();
    }

    private boolean hasRead(Map<Downstream.Stream, Long> ends) {
        return job.isFinished() == (given.stop != null)
                && ends.entrySet().stream()
                        .allMatch(end -> job.downstream.committed().getOrDefault(end.getKey(), 0L) >= end.getValue());
    }

    private Map<Downstream.Stream, Long> ends() {
        Map<Downstream.Stream, Long> ends = new HashMap<>();
        for (String name : subscribed()) {
            FakeTopic topic = cluster.topics.get(name);
            for (int partition = 0; topic != null && partition < topic.logs().size(); partition++) {
                ends.put(new Downstream.Stream(name, topic.content(), partition), topic.log(partition).end);
            }
        }
        return ends;
    }

    /** The one failure that the source may cause here is that of a first start during an outage. */
    private void stepOrFailOver() throws Exception {
        try {
            step();
        } catch (SourceException e) {
            if (!job.enumerator.snapshotState(0).isBlank()) {
                throw e;
            }
            restart(job.tasks.length);
        }
    }

    private void step() throws Exception {
        int task = random.nextInt(job.tasks.length);
        int dice = random.nextInt(1000);
        if (dice < 480) {
            job.stepTask(task, random.nextBoolean());
        } else if (dice < 660) {
            job.stepCoordinator(task);
        } else if (dice < 720) {
            SimulatedJob.stepQueue(job.coordinator.work);
        } else if (dice < 780 && !job.coordinator.results.isEmpty()) {
            SimulatedJob.stepQueue(job.coordinator.results);
            invariants.afterRound();
        } else if (dice < 840) {
            job.passTime(Duration.ofMillis(random.nextInt(1500)));
        } else if (dice < 865) {
            job.beginCheckpoint();
        } else if (dice < 935) {
            if (job.completeCheckpoint()) {
                invariants.afterCheckpoint(contents);
            }
        } else if (dice < 947) {
            job.fail(task);
        } else if (dice < 950) {
            job.failOver();
        } else if (dice < 954) {
            changeSubscription();
            restart(1 + random.nextInt(4));
        } else {
            changeCluster(pick(NAMES));
        }
    }

    private void restart(int parallelism) {
        if (byPattern) {
            given.pattern(String.join("|", subscribed()));
        } else {
            given.topics(subscribed().toArray(String[]::new));
        }
        job.restart(given.settings(), parallelism);
    }

    private List<String> subscribed() {
        return NAMES.subList(firstSubscribed, lastSubscribed + 1);
    }

    private void changeSubscription() {
        if (given.stop == null && given.assignment == Assignment.BALANCED) {
            lastSubscribed = Math.min(NAMES.size() - 1, lastSubscribed + random.nextInt(2));
            firstSubscribed = Math.min(lastSubscribed, firstSubscribed + random.nextInt(2));
        }
    }

    private void changeCluster(String name) {
        pastMetadata.add(cluster.metadata());
        FakeTopic topic = cluster.topics.get(name);
        int dice = random.nextInt(12);
        if (dice == 0) {
            cluster.goDown();
        } else if (dice == 1) {
            cluster.staleMetadata = pick(pastMetadata);
        } else if (dice < 5) {
            cluster.outage = null;
            cluster.staleMetadata = null;
        } else if (topic == null) {
            bringBack(name);
        } else if (dice < 7) {
            topic.logs().forEach(log -> log.end += random.nextInt(4));
        } else if (dice == 7) {
            pick(topic.logs()).leaderless ^= true;
        } else if (dice == 8 && mayBeUneven()) {
            topic.grow(CONFIGURED_START + 1);
            noteBirth(name, topic, topic.logs().size() - 1);
        } else if (dice == 9 && given.stop == null) {
            deleted.put(name, cluster.topics.remove(name));
        } else if (dice > 9 && given.stop == null) {
            replace(name);
        }
    }

    private void bringBack(String name) {
        if (!deleted.containsKey(name)) {
            create(name);
            return;
        }
        cluster.topics.put(name, deleted.remove(name));
        if (random.nextBoolean()) {
            replace(name);
        }
    }

    private void replace(String name) {
        if (given.onTopicReplaced == OnTopicReplaced.FROM_BEGINNING) {
            create(name);
        } else if (hasCommitted(name)) {
            FakeTopic copy = cluster.replaceByCopy(name);
            contents.put(copy.id(), copy.content());
        }
    }

    private void create(String name) {
        FakeTopic topic = cluster.create(name, mayBeUneven() ? 1 + random.nextInt(4) : 3, CONFIGURED_START + 2);
        contents.put(topic.id(), topic.content());
        IntStream.range(0, topic.logs().size()).forEach(partition -> noteBirth(name, topic, partition));
    }

    /** Co-partitioned topics of unequal sizes are refused until the job has state. */
    private boolean mayBeUneven() {
        return given.assignment == Assignment.BALANCED
                || !job.downstream.committed().isEmpty();
    }

    private void noteBirth(String name, FakeTopic topic, int partition) {
        boolean subscribedFromTheStart = NAMES.indexOf(name) <= 2;
        if (hasCommitted(name)
                || (subscribedFromTheStart && !job.downstream.committed().isEmpty())) {
            bornLater.add(new Downstream.Stream(name, topic.content(), partition));
        }
    }

    private boolean hasCommitted(String name) {
        return job.downstream.committed().keySet().stream()
                .anyMatch(stream -> stream.topic().equals(name));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
