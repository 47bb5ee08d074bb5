package io.kafkasrc.format;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded choices. */
final class Dice {
    private static final int[] UNUSUAL_CHARACTERS =
            "\"\\/\b\f\n\r\t\0\u001f\u007féßñ\u0080\u07ff\u0800語€\ud7ff\ue000\uffff😀\udbff\udfff"
                    .codePoints()
                    .toArray();

    private final SplittableRandom random;
    private final String[] names = new String[8];

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int lowest, int highest) {
        return random.nextInt(lowest, highest + 1);
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    <T> void shuffle(List<T> items) {
        Collections.shuffle(items, new Random(random.nextLong()));
    }

    /** A signed number of at most {@code bits} bits, as likely short as long, and now and then an extreme. */
    long integer(int bits) {
        if (oneIn(20)) {
            return (oneIn(2) ? Long.MAX_VALUE : Long.MIN_VALUE) >> (Long.SIZE - bits);
        }
        return random.nextLong() >> (Long.SIZE - between(1, bits));
    }

    double fraction() {
        return random.nextDouble();
    }

    String digits(int count) {
        StringBuilder digits = new StringBuilder();
        for (int i = 0; i < count; i++) {
            digits.append(oneIn(6) ? 9 : below(10));
        }
        return digits.toString();
    }

    byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    /** The size of a collection: mostly small, at times past a word of null bits or a {@code HashMap}'s first table. */
    int size() {
        return oneIn(60) ? below(70) : below(4);
    }

    String text() {
        boolean plain = !oneIn(3);
        StringBuilder text = new StringBuilder();
        for (int left = oneIn(10) ? below(80) : below(12); left > 0; left--) {
            text.appendCodePoint(
                    plain || !oneIn(3) ? between('a', 'z') : UNUSUAL_CHARACTERS[below(UNUSUAL_CHARACTERS.length)]);
        }
        return text.toString();
    }

    /** One of a few texts. Flink's JSON parser keeps every name that it meets, so it is slow on ever new ones. */
    String name() {
        int index = below(names.length);
        if (names[index] == null) {
            names[index] = text();
        }
        return names[index];
    }

    /** Some of {@code count} columns in any order, perhaps none, or all of them in order. */
    int[] projection(int count) {
        List<Integer> columns =
                new ArrayList<>(IntStream.range(0, count).boxed().toList());
        if (oneIn(2)) {
            shuffle(columns);
            columns = columns.subList(0, below(count + 1));
        }
        return columns.stream().mapToInt(Integer::intValue).toArray();
    }

    /** Damages a record in one to three places. New bytes are random, or one of {@code tokens}. */
    byte[] mutate(byte[] record, List<byte[]> tokens) {
        byte[] bytes = record;
        for (int left = oneIn(3) ? between(2, 3) : 1; left > 0; left--) {
            int start = below(bytes.length + 1);
            int end = oneIn(12) ? bytes.length : Math.min(bytes.length, start + below(3));
            int copyFrom = below(bytes.length + 1);
            byte[] insert = switch (below(5)) {
                case 0 -> new byte[0];
                case 1 -> bytes(1);
                case 2 -> Arrays.copyOfRange(bytes, copyFrom, Math.min(bytes.length, copyFrom + below(20)));
                default -> pick(tokens);
            };
            bytes = ByteBuffer.allocate(bytes.length - (end - start) + insert.length)
                    .put(bytes, 0, start)
                    .put(insert)
                    .put(bytes, end, bytes.length - end)
                    .array();
        }
        return bytes;
    }
}
