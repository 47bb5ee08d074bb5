package io.kafkasrc.reader;

import io.kafkasrc.cluster.AdminCluster;
import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.fetch.BrokerFetcher;
import io.kafkasrc.fetch.Fetcher;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.clock.Clock;
import org.apache.flink.util.clock.SystemClock;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * What a reader needs from outside its task thread. The reader closes them.
 *
 * @param background runs timers and blocking calls to the cluster; it needs three threads so that neither holds up the other
 */
public record ReaderServices(Fetcher fetcher, Cluster cluster, ScheduledExecutorService background, Clock clock) {
    private static final long CLOSE_MILLIS = 5000;

    /** The real ones, for the reader with this index. None connects before it is used. */
    public static ReaderServices create(SourceSettings settings, int subtask) {
        Clock clock = SystemClock.getInstance();
        String role = "reader-" + subtask;
        return new ReaderServices(
                new BrokerFetcher(settings.client(), role, settings.flow().bufferBytes(), clock),
                new AdminCluster(settings.client(), role + "-admin"),
                Executors.newScheduledThreadPool(3, new ExecutorThreadFactory("kafkasrc-" + role)),
                clock);
    }

    /** Runs {@code task} in the background after each pause of {@code millis}, until closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
    void every(long millis, Runnable task) {
        background.scheduleWithFixedDelay(task, millis, millis, TimeUnit.MILLISECONDS);
    }

    void close() throws Exception {
        IOUtils.closeAll(fetcher, cluster, () -> {
            background.shutdownNow();
            background.awaitTermination(CLOSE_MILLIS, TimeUnit.MILLISECONDS);
        });
    }
}
