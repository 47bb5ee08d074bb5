package io.kafkasrc.wire;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.FetchSessionHandler;
import org.apache.kafka.clients.ManualMetadataUpdater;
import org.apache.kafka.clients.MetadataUpdater;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.ChannelBuilder;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.utils.Time;

/** Builds the networking objects of kafka-clients, whose constructors differ between its versions. */
final class ClientParts {
    /** The size that the first bytes of a TLS or HTTP answer would declare is above this, so they are refused. */
    private static final int MAX_RESPONSE_BYTES = 300 << 20;

    private static final int RESPONSE_OVERHEAD_BYTES = 1 << 20;

    private final AbstractConfig config;
    private final Class<?> logContextClass = Linker.utilityClass("LogContext");
    private final Object logContext;
    private final Constructor<FetchSessionHandler> sessionHandlers =
            Linker.link(() -> FetchSessionHandler.class.getConstructor(logContextClass, int.class));

    ClientParts(AbstractConfig config) {
        this.config = config;
        String prefix = "[" + config.getString(ConsumerConfig.CLIENT_ID_CONFIG) + "] ";
        logContext =
                Linker.link(() -> logContextClass.getConstructor(String.class).newInstance(prefix));
    }

    Selector selector(Metrics metrics, MemoryPool pool) {
        ChannelBuilder channels = Linker.link(() -> (ChannelBuilder) ClientUtils.class
                .getMethod("createChannelBuilder", AbstractConfig.class, Time.class, logContextClass)
                .invoke(null, config, Time.SYSTEM, logContext));
        long askedFor = Math.max(
                config.getInt(ConsumerConfig.FETCH_MAX_BYTES_CONFIG),
                config.getInt(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG));
        int maxResponse =
                (int) Math.min(Integer.MAX_VALUE - 8, Math.max(MAX_RESPONSE_BYTES, askedFor + RESPONSE_OVERHEAD_BYTES));
        return Linker.link(() -> Selector.class
                .getConstructor(
                        int.class,
                        long.class,
                        Metrics.class,
                        Time.class,
                        String.class,
                        Map.class,
                        boolean.class,
                        boolean.class,
                        ChannelBuilder.class,
                        MemoryPool.class,
                        logContextClass)
                .newInstance(
                        maxResponse,
                        config.getLong(ConsumerConfig.CONNECTIONS_MAX_IDLE_MS_CONFIG),
                        metrics,
                        Time.SYSTEM,
                        "consumer",
                        Map.of(),
                        false,
                        false,
                        channels,
                        pool,
                        logContext));
    }

    NetworkClient networkClient(Selector selector) {
        List<Object> arguments = new ArrayList<>(List.of(
                selector,
                new ManualMetadataUpdater(),
                config.getString(ConsumerConfig.CLIENT_ID_CONFIG),
                Transport.MAX_IN_FLIGHT,
                config.getLong(ConsumerConfig.RECONNECT_BACKOFF_MS_CONFIG),
                config.getLong(ConsumerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG),
                config.getInt(ConsumerConfig.SEND_BUFFER_CONFIG),
                config.getInt(ConsumerConfig.RECEIVE_BUFFER_CONFIG),
                config.getInt(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG),
                config.getLong(ConsumerConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG),
                config.getLong(ConsumerConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MAX_MS_CONFIG),
                Time.SYSTEM,
                true, // negotiate protocol versions
                new ApiVersions(),
                logContext));
        return Linker.link(() -> {
            // Later versions can find brokers again by themselves; here that is the fetcher's job, so it is turned off.
            Optional<Class<?>> recovery = Linker.optional("org.apache.kafka.clients.MetadataRecoveryStrategy");
            if (recovery.isPresent()) {
                arguments.add(recovery.get().getField("NONE").get(null));
            }
            Optional<Class<?>> bootstrap = Linker.optional("org.apache.kafka.clients.BootstrapConfiguration");
            if (bootstrap.isPresent()) {
                arguments.add(bootstrap.get().getField("DISABLED").get(null));
                arguments.add(false);
            }
            for (Constructor<?> candidate : NetworkClient.class.getConstructors()) {
                if (candidate.getParameterCount() == arguments.size()
                        && candidate.getParameterTypes()[1] == MetadataUpdater.class) {
                    return (NetworkClient) candidate.newInstance(arguments.toArray());
                }
            }
            throw new NoSuchMethodException("NetworkClient with " + arguments.size() + " arguments");
        });
    }

    FetchSessionHandler sessionHandler(int brokerId) {
        return Linker.link(() -> sessionHandlers.newInstance(logContext, brokerId));
    }
}
