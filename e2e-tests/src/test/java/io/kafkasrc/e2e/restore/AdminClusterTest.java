package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.cluster.AdminCluster;
import io.kafkasrc.cluster.ClusterException;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.e2e.TestKafka;
import io.kafkasrc.plan.TopicInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class AdminClusterTest {
    private final TestKafka kafka = TestKafka.shared();

    private AdminCluster cluster(Duration timeout) {
        Map<String, String> properties = Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers(),
                "default.api.timeout.ms",
                Long.toString(timeout.toMillis()));
        return new AdminCluster(new ClientProperties(properties, null), "test");
    }

    @Test
    void everyBrokerDescribesTopicsAsAdminDoes() {
        List<String> topics = List.of(kafka.newTopic("present", 3), TestKafka.uniqueName("absent"));
        try (AdminCluster cluster = cluster(Duration.ofSeconds(30))) {
            Map<String, TopicInfo> described = cluster.describe(topics).values();
            assertThat(described.get(topics.get(0)).partitions()).isEqualTo(3);
            assertThat(described.get(topics.get(1))).isEqualTo(TopicInfo.ABSENT);
            assertThat(cluster.describeOnEveryBroker(topics).values()).isEqualTo(described);
        }
    }

    @Test
    void clientStartsAgainFromTheBootstrapListOnlyAfterLongSilence() {
        Set<Admin> clients = ConcurrentHashMap.newKeySet();
        long start = System.nanoTime();
        try (AdminCluster cluster = cluster(Duration.ofMillis(300))) {
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                assertThatThrownBy(() -> cluster.choosePartitions(admin -> {
                            clients.add(admin);
                            throw new TimeoutException("no answer");
                        }))
                        .isInstanceOf(ClusterException.class);
                return clients.size() > 1;
            });
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(8 * 300));
    }
}
