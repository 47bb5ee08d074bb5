package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Words;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Tells which field's {@link Label} the scanner stands on, from its first two words and with no branch on its length.
 * It may miss one, since labels that share a slot have to give way; {@link FieldNames} finds them all.
 */
final class Labels {
    private static final long COLONS = ':' * Words.LOW_BITS;

    private final Label[] labels;

    /** The two words of each label, side by side, since a wide table's labels would not stay in the cache. */
    private final long[] words;

    /** At most an eighth full. A slot holds a field, or {@link FieldNames#UNKNOWN}. */
    private final int[] table;

    private final int shift;

    Labels(List<Label> labels) {
        this.labels = labels.toArray(Label[]::new);
        words = labels.stream()
                .flatMapToLong(label -> LongStream.of(label.firstWord(), label.secondWord()))
                .toArray();
        table = new int[16 * Integer.highestOneBit(labels.size() + 1)];
        shift = Long.numberOfLeadingZeros(table.length - 1L);
        Arrays.fill(table, FieldNames.UNKNOWN);
        for (int i = 0; i < labels.size(); i++) {
            Label label = labels.get(i);
            if (label.length() > 0 && !seemsToEndEarly(label)) {
                table[slot(label.firstWord(), label.secondWord())] = i;
            }
        }
    }

    /** Whether the two words end in a colon that is part of the name. */
    private static boolean seemsToEndEarly(Label label) {
        return label.length() > Words.PAIR && label.secondWord() >>> 56 == ':';
    }

    /** Skips a label and returns its field, or stays and returns {@link FieldNames#UNKNOWN}. */
    int skip(JsonScanner in) {
        long first = Words.get(in.bytes, in.position);
        long second = Words.get(in.bytes, in.position + Long.BYTES);
        long firstColons = flagColons(first);
        long secondColons = flagColons(second);
        long firstMask = upTo(firstColons);
        long secondMask = upTo(secondColons) & (((firstColons - 1) & ~firstColons) >> 63);
        first &= firstMask;
        second &= secondMask;
        int field = table[slot(first, second)];
        if (field == FieldNames.UNKNOWN || words[2 * field] != first || words[2 * field + 1] != second) {
            return FieldNames.UNKNOWN;
        }
        if ((firstColons | secondColons) == 0) {
            return labels[field].skip(in) ? field : FieldNames.UNKNOWN;
        }
        in.position += (Long.bitCount(firstMask) + Long.bitCount(secondMask)) >>> 3;
        return field;
    }

    private int slot(long first, long second) {
        return (int) ((first * 0x9E3779B97F4A7C15L + second * 0xC2B2AE3D27D4EB4FL) >>> shift);
    }

    /** Only the first flag is to be trusted. */
    private static long flagColons(long word) {
        return ((word ^ COLONS) - Words.LOW_BITS) & ~word & Words.HIGH_BITS;
    }

    /** Selects the bytes up to and including the first that is flagged, or all. */
    private static long upTo(long flags) {
        return flags ^ (flags - 1);
    }
}
