package io.kafkasrc.api;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka record, seen where the fetch left it.
 *
 * <p>A view and its {@link Bytes} are valid only during the {@link RecordDecoder#decode} call that received them.
 * Copy whatever must outlive the call.
 */
public interface RecordView {

    /** The topic that holds the record. */
    String topic();

    /** The partition that holds the record. */
    int partition();

    /** The record's offset in its partition. */
    long offset();

    /** The Kafka timestamp in milliseconds since the epoch, or -1 if the record has none. */
    long timestamp();

    /** Whether the producer or the broker set the timestamp. */
    TimestampType timestampType();

    /** The epoch of the leader that wrote the record, if the log has it. */
    Optional<Integer> leaderEpoch();

    /** The key, or null if the record has none. */
    @Nullable
    Bytes key();

    /** The value, or null if the record is a tombstone. */
    @Nullable
    Bytes value();

    /** A copy of the headers, in order. They are parsed only when asked for. */
    Headers headers();

    /** A copy of the whole record, as {@code KafkaConsumer} would give it. */
    default ConsumerRecord<byte[], byte[]> toConsumerRecord() {
        return toConsumerRecord(Bytes.copyOrNull(key()), Bytes.copyOrNull(value()), headers());
    }

    /** This record's place and time, around the given contents. */
    @SuppressWarnings("NullAway") // Kafka's records hold null keys and values, whatever their type.
    default <K, V> ConsumerRecord<K, V> toConsumerRecord(@Nullable K key, @Nullable V value, Headers headers) {
        Bytes rawKey = key();
        Bytes rawValue = value();
        return new ConsumerRecord<>(
                topic(),
                partition(),
                offset(),
                timestamp(),
                timestampType(),
                rawKey == null ? ConsumerRecord.NULL_SIZE : rawKey.length(),
                rawValue == null ? ConsumerRecord.NULL_SIZE : rawValue.length(),
                key,
                value,
                headers,
                leaderEpoch());
    }

    /** A range of a shared array. Do not write to the array, and do not rely on anything outside the range. */
    interface Bytes {

        /** The array that holds the range. */
        byte[] array();

        /** The index of the first byte. */
        int offset();

        /** The number of bytes. */
        int length();

        /** A copy of the range. */
        default byte[] toByteArray() {
            return Arrays.copyOfRange(array(), offset(), offset() + length());
        }

        /** The range as text. */
        default String toString(Charset charset) {
            return new String(array(), offset(), length(), charset);
        }

        /** A copy of {@code bytes}, or null for null. */
        static byte @Nullable [] copyOrNull(@Nullable Bytes bytes) {
            return bytes == null ? null : bytes.toByteArray();
        }
    }
}
