package io.kafkasrc.cluster;

import io.kafkasrc.config.ClientProperties;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Waits for the answers of {@code Admin}, and turns each failure into a {@link ClusterException}. */
final class AdminCalls {
    private final ClientProperties properties;
    private final AdminHolder admin;

    AdminCalls(ClientProperties properties, AdminHolder admin) {
        this.properties = properties;
        this.admin = admin;
    }

    /** Sends one request, and collects its answer for each key. */
    <K, R, V> Answers<K, V> callForEach(
            Collection<K> keys, Callable<Function<K, KafkaFuture<R>>> request, Function<R, @Nullable V> convert) {
        return callForAll(keys, () -> {
            Function<K, KafkaFuture<R>> futures = request.call();
            long deadline = deadline();
            Answers<K, V> answers = new Answers<>(new HashMap<>(), new HashMap<>());
            // One failure usually stands for many keys, and is not worth a stack trace for each.
            Map<String, ClusterException> troubles = new HashMap<>();
            for (K key : keys) {
                try {
                    V value = convert.apply(await(futures.apply(key), deadline));
                    if (value != null) {
                        answers.values().put(key, value);
                    }
                } catch (ExecutionException e) {
                    answers.failures()
                            .put(
                                    key,
                                    e.getCause() instanceof TopicAuthorizationException denial
                                            ? Permissions.onTopic(topicOf(key), denial, admin.settings())
                                            : troubles.computeIfAbsent(e.toString(), text -> trouble(e)));
                }
            }
            return answers;
        });
    }

    private static String topicOf(Object key) {
        return key instanceof TopicPartition partition ? partition.topic() : key.toString();
    }

    /** Sends a request whose failure is that of every key. */
    <K, V> Answers<K, V> callForAll(Collection<K> keys, Callable<Answers<K, V>> request) {
        try {
            return keys.isEmpty() ? new Answers<>(Map.of(), Map.of()) : call(request);
        } catch (ClusterException e) {
            return Answers.failed(keys, e);
        }
    }

    <T> T call(Callable<T> request) {
        try {
            return request.call();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw trouble(e);
        } catch (Exception e) {
            throw trouble(e);
        }
    }

    <T> T await(Future<T> future) throws Exception {
        return await(future, deadline());
    }

    private <T> T await(Future<T> future, long deadline) throws Exception {
        T answer = future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        admin.answered();
        return answer;
    }

    /** Admin times its calls out by itself. This later limit is for when its thread has died. */
    private long deadline() {
        return System.nanoTime() + admin.timeout().plusSeconds(2).toNanos();
    }

    private ClusterException trouble(Exception e) {
        Throwable cause = e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
        if (cause instanceof org.apache.kafka.common.errors.TimeoutException || cause instanceof TimeoutException) {
            admin.timedOut();
        }
        if (!(cause instanceof UnknownTopicOrPartitionException)) {
            admin.suspectSettings();
        }
        if (cause instanceof ClusterException explained) {
            return explained;
        }
        if (cause instanceof GroupAuthorizationException denial) {
            return Permissions.onGroup(denial, admin.settings());
        }
        Throwable shown =
                cause instanceof AuthenticationException ? admin.settings().withoutSecrets(cause) : cause;
        return new ClusterException("A request to Kafka at " + properties + " failed: " + shown, shown);
    }
}
