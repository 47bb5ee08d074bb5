package io.kafkasrc.reader;

import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.RefusalPatience;
import io.kafkasrc.config.SettingsWatch;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.wire.Transport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes dead letters at least once. It keeps each until it is acknowledged, so that it can wait an outage out and,
 * when the credentials have changed, go on with a new producer.
 */
final class LetterBox implements AutoCloseable {
    /** How long a letter may take before the settings are read again. */
    private static final long WAIT_MILLIS = 1000;

    private static final long RETRY_MILLIS = 200;

    private record Letter(ProducerRecord<byte[], byte[]> record, String origin, Future<?> receipt) {}

    private final SettingsWatch settings;
    private final Deque<Letter> pending = new ArrayDeque<>();
    private @Nullable Producer<byte[], byte[]> producer;
    private final RefusalPatience patience = new RefusalPatience();

    LetterBox(ClientProperties client) {
        settings = new SettingsWatch(client, Transport::verify);
    }

    /** Hands {@code record} to the producer. Blocks only while that takes no more. */
    void post(ProducerRecord<byte[], byte[]> record, String origin) {
        if (producer == null) {
            settings.refresh();
        }
        Letter letter = send(record, origin);
        pending.add(letter);
        // A receipt that is there at once is a failure. Letters that went on being added would pile up and overtake it.
        if (letter.receipt().isDone()) {
            flush();
        }
        while (!pending.isEmpty() && pending.element().receipt().isDone()) {
            awaitOldest();
        }
    }

    /** Returns once every letter is written. */
    void flush() {
        while (!pending.isEmpty()) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        Letter oldest = pending.element();
        try {
            try {
                oldest.receipt().get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
                pending.remove();
                patience.reset();
            } catch (TimeoutException e) {
                changeProducerIfStale();
            } catch (ExecutionException e) {
                requireTemporary(oldest, Objects.requireNonNullElse(e.getCause(), e));
                Thread.sleep(RETRY_MILLIS);
                if (!changeProducerIfStale()) {
                    pending.remove();
                    pending.addFirst(send(oldest.record(), oldest.origin()));
                }
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    private void requireTemporary(Letter letter, Throwable failure) {
        if (failure instanceof AuthenticationException) {
            if (!patience.runsOutAt(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()))) {
                return;
            }
        } else if (failure instanceof RetriableException) {
            return;
        }
        throw new SourceException(
                "The bad record in " + letter.origin() + " could not be written to the dead-letter topic '"
                        + letter.record().topic() + "': " + settings.current().explain(failure)
                        + (failure instanceof AuthorizationException
                                ? " Grant Write on it to this client's principal."
                                : ""),
                settings.current().withoutSecrets(failure));
    }

    private boolean changeProducerIfStale() {
        if (!settings.refresh()) {
            return false;
        }
        close();
        List<Letter> unconfirmed = List.copyOf(pending);
        pending.clear();
        unconfirmed.forEach(letter -> pending.add(send(letter.record(), letter.origin())));
        return true;
    }

    private Letter send(ProducerRecord<byte[], byte[]> record, String origin) {
        if (producer == null) {
            producer = new KafkaProducer<>(configure(), new ByteArraySerializer(), new ByteArraySerializer());
        }
        return new Letter(record, origin, producer.send(record));
    }

    private Map<String, Object> configure() {
        Map<String, Object> config = settings.current().forProducer("dead-letters");
        config.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        config.remove(ProducerConfig.LINGER_MS_CONFIG);
        config.put(ProducerConfig.ACKS_CONFIG, "all");
        // An idempotent producer whose login is refused once can be unusable for good.
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, WAIT_MILLIS);
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
        // Any record that could be read can be written.
        config.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.MAX_VALUE);
        return config;
    }

    /** Whatever a checkpoint or the end of the input has passed was flushed then. */
    @Override
    public void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
    }
}
