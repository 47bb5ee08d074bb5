package io.kafkasrc.table;

/** The connector {@code upsert-kafkasrc}: a record replaces the row with its key, and a tombstone deletes it. */
public final class UpsertTableFactory extends KafkaTableFactory {

    @Override
    boolean isUpsert() {
        return true;
    }
}
