package io.kafkasrc.benchmark.data;

import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** Seeded text that compresses about as well as event data does. */
final class Text {
    private static final List<String> WORDS = List.of(("account add browse cancel cart catalog checkout click coupon"
                    + " customer delivery detail device discount electronics error filter garden gift home invoice item"
                    + " kitchen login mobile offer order outdoor page payment price product profile rating refund review"
                    + " sale search session shipping shoes sports store summer support toys update user view winter")
            .split(" "));
    private static final List<String> FOREIGN_WORDS = List.of(
            "Größe", "café", "mañana", "заказ", "корзина", "注文", "購物車", "カート", "주문", "سلة", "καλάθι", "🛒", "\"neu\"");

    private Text() {}

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String word(Random random) {
        return pick(random, WORDS);
    }

    static String hex(Random random, int digits) {
        return HexFormat.of().toHexDigits(random.nextLong(), digits);
    }

    /** ASCII words with an id now and then, of exactly this length. */
    static String words(Random random, int length) {
        StringBuilder text = new StringBuilder(length + 16);
        while (text.length() < length) {
            text.append(random.nextInt(6) == 0 ? hex(random, 8) : word(random)).append(' ');
        }
        return text.substring(0, length);
    }

    /** Words in several scripts, with a quotation now and then. */
    static String foreignWords(Random random, int count) {
        StringBuilder text = new StringBuilder(pick(random, FOREIGN_WORDS));
        for (int i = 1; i < count; i++) {
            text.append(' ').append(pick(random, FOREIGN_WORDS));
        }
        return text.toString();
    }
}
