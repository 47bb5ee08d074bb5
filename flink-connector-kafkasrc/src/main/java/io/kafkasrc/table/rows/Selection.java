package io.kafkasrc.table.rows;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fields of the rows that a scan gives: physical columns, then metadata.
 *
 * @param columns the table's physical columns, by index
 * @param metadata keys, in the order of {@link Layout#readableMetadata()}: the format's come before ours
 */
public record Selection(List<Integer> columns, List<String> metadata) {

    /** Copies the lists. */
    public Selection {
        columns = List.copyOf(columns);
        metadata = List.copyOf(metadata);
    }

    /** Appends those of the given columns and of our metadata that are not there yet. */
    Selection including(List<Integer> moreColumns, Metadata... moreMetadata) {
        return new Selection(
                Stream.concat(columns.stream(), moreColumns.stream()).distinct().toList(),
                Stream.concat(metadata.stream(), Stream.of(moreMetadata).map(Metadata::key))
                        .distinct()
                        .toList());
    }

    int positionOfMetadata(String key) {
        return columns.size() + metadata.indexOf(key);
    }

    /** Where each field of {@code other} is in this selection. */
    int[] positionsOf(Selection other) {
        return IntStream.concat(
                        other.columns.stream().mapToInt(columns::indexOf),
                        other.metadata.stream().mapToInt(this::positionOfMetadata))
                .toArray();
    }
}
