package io.kafkasrc.enumerator;

import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.cluster.ClusterException;
import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.config.RefusalPatience;
import io.kafkasrc.state.SourceException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether trouble with the cluster is waited out or fails the job. It runs on the worker thread. */
final class OutagePolicy {
    private static final Logger LOG = LoggerFactory.getLogger(OutagePolicy.class);

    /** Lets a topic that was created a moment ago reach every broker. One more time-out still ends within ten seconds. */
    private static final Duration FIRST_CONTACT_PATIENCE = Duration.ofMillis(1500);

    private final Cluster cluster;
    private final InstantSource clock;
    private final long startMillis;
    private final LogThrottle throttle = new LogThrottle();
    private final RefusalPatience patience = new RefusalPatience();
    private boolean warned;

    OutagePolicy(Cluster cluster, InstantSource clock) {
        this.cluster = cluster;
        this.clock = clock;
        this.startMillis = clock.millis();
    }

    /** A source without state could not see its topics. That is far more often a wrong setting than an outage. */
    void firstContactFailed(List<ClusterException> troubles) {
        Optional<ClusterException> refusal = refusal(troubles);
        if (refusal.isPresent() || clock.millis() - startMillis >= FIRST_CONTACT_PATIENCE.toMillis()) {
            throw failure("", refusal.orElse(troubles.get(0)));
        }
    }

    /** A round got as far as it could. It is the {@code first} if the source had no state before it. */
    void roundEnded(List<ClusterException> troubles, boolean first) {
        long now = clock.millis();
        Optional<ClusterException> refusal = refusal(troubles);
        if (refusal.isEmpty()) {
            patience.reset();
        } else if (first) {
            throw failure("", refusal.get());
        } else if (patience.runsOutAt(now)) {
            throw failure("Gave up after " + RefusalPatience.MINUTES + " minutes. ", refusal.get());
        }
        if (troubles.isEmpty() && warned) {
            warned = false;
            LOG.info("Kafka answers again.");
        } else if (!troubles.isEmpty() && throttle.due(refusal.isPresent(), now)) {
            warned = true;
            LOG.warn(
                    "Could not look up some topics or offsets. All state is kept, and the look-up is retried. {}",
                    cluster.diagnose(refusal.orElse(troubles.get(0))));
        }
    }

    private static Optional<ClusterException> refusal(List<ClusterException> troubles) {
        return troubles.stream().filter(ClusterException::isRefusal).findFirst();
    }

    private SourceException failure(String preface, ClusterException trouble) {
        return new SourceException(preface + cluster.diagnose(trouble), trouble.getCause());
    }
}
