package io.kafkasrc.cluster;

import io.kafkasrc.wire.ClusterLayout;
import io.kafkasrc.wire.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.InterruptException;

/**
 * One attempt per node to connect, log in and ask for metadata.
 *
 * @param failures in the order in which the nodes failed or were given up on
 */
record Attempts(Map<Node, ClusterLayout> answers, Map<Node, Exception> failures) {
    private static final long POLL_MILLIS = 10;

    /** A healthy first address is the only one that is contacted, and one that swallows packets costs little. */
    private static final long STAGGER_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    /** Tries {@code nodes} until one has answered or, if {@code all}, each has answered or failed. */
    static Attempts make(Transport transport, List<Node> nodes, List<String> topics, boolean all, long deadline) {
        Attempts attempts = new Attempts(new LinkedHashMap<>(), new LinkedHashMap<>());
        List<Node> unasked = new ArrayList<>(nodes);
        long began = System.nanoTime();
        for (long now = began; now - deadline < 0 && !attempts.suffice(nodes, all); now = System.nanoTime()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptException("The source was closed");
            }
            long begun = all ? nodes.size() : 1 + attempts.failures.size() + (now - began) / STAGGER_NANOS;
            nodes.stream()
                    .limit(begun)
                    .filter(unasked::contains)
                    .filter(node -> attempts.ask(transport, node, topics))
                    .forEach(unasked::remove);
            transport.poll(POLL_MILLIS);
        }
        if (!attempts.suffice(nodes, all)) {
            nodes.stream()
                    .filter(node -> !attempts.answers.containsKey(node))
                    .forEach(node -> attempts.failures.putIfAbsent(node, new TimeoutException("no answer in time")));
        }
        return attempts;
    }

    private boolean suffice(List<Node> nodes, boolean all) {
        return answers.size() + failures.size() == nodes.size() || (!all && !answers.isEmpty());
    }

    /** Returns whether the question was sent, or never will be. */
    private boolean ask(Transport transport, Node node, List<String> topics) {
        if (transport.ready(node, cause -> failures.put(node, cause))) {
            transport.describe(node, topics, layout -> answers.put(node, layout), cause -> failures.put(node, cause));
            return true;
        }
        return failures.containsKey(node);
    }
}
