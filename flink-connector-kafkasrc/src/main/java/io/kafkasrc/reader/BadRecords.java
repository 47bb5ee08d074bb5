package io.kafkasrc.reader;

import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.metrics.ReaderMetrics;
import io.kafkasrc.state.SourceException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.util.Locale;
import javax.net.ssl.SSLException;
import org.apache.flink.util.clock.Clock;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies {@code scan.on-bad-record} to a record that the decoder rejected. */
final class BadRecords implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BadRecords.class);

    private final OnBadRecord policy;
    private final @Nullable DeadLetters deadLetters;
    private final ReaderMetrics metrics;
    private final Clock clock;
    private final LogThrottle throttle = new LogThrottle();
    private long count;

    BadRecords(SourceSettings settings, ReaderServices services, ReaderMetrics metrics) {
        this.policy = settings.policies().onBadRecord();
        String topic = settings.policies().deadLetterTopic();
        this.deadLetters = topic == null ? null : new DeadLetters(topic, settings.client(), services.cluster());
        this.metrics = metrics;
        this.clock = services.clock();
    }

    void handle(RecordView record, Exception failure) throws InterruptedException {
        if (failure instanceof SourceException notTheRecordsFault) {
            throw notTheRecordsFault;
        }
        if (failure instanceof InterruptedException interrupted) {
            throw interrupted;
        }
        if (isEnvironmental(failure)) {
            throw new SourceException(
                    "The decoder could not reach a service that it needs, for the record " + place(record)
                            + ". The record is not at fault, so it was not skipped.",
                    Redaction.of(failure, record));
        }
        metrics.badRecord();
        if (policy == OnBadRecord.FAIL) {
            Exception cause = Redaction.of(failure, record);
            throw new SourceException(
                    "The record " + place(record) + " cannot be decoded: " + Redaction.summary(cause)
                            + "\nTo go on without such records, set 'scan.on-bad-record' to 'skip' or 'dead-letter', or call setOnBadRecord.",
                    cause);
        }
        count++;
        if (deadLetters != null) {
            deadLetters.send(record, Redaction.summary(Redaction.of(failure, record)));
        }
        if (throttle.due("bad", clock.relativeTimeMillis())) {
            LOG.warn(
                    "The record {} cannot be decoded, and was {} ({} so far): {}",
                    place(record),
                    deadLetters == null ? "skipped" : "sent to the dead-letter topic",
                    count,
                    Redaction.summary(Redaction.of(failure, record)));
        }
    }

    /** Skipping would drop every good record for as long as, say, a schema registry is down. */
    private static boolean isEnvironmental(Exception failure) {
        return Redaction.chain(failure).stream()
                .anyMatch(cause -> cause instanceof SocketException
                        || cause instanceof UnknownHostException
                        || cause instanceof InterruptedIOException
                        || cause instanceof SSLException
                        || cause instanceof HttpTimeoutException
                        || cause instanceof RetriableException);
    }

    private static String place(RecordView record) {
        return String.format(
                Locale.ROOT, "in %s-%d at offset %,d", record.topic(), record.partition(), record.offset());
    }

    /** Returns once every dead letter so far is safely written. */
    void flush() {
        if (deadLetters != null) {
            deadLetters.flush();
        }
    }

    @Override
    public void close() {
        if (deadLetters != null) {
            deadLetters.close();
        }
    }
}
