package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Words;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Reads dates, times and timestamps in their plain forms. Flink's parsers take a few odd ones too; those are theirs. */
final class JsonTimes {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int DATE_LENGTH = 10;
    private static final int TIME_LENGTH = 8;

    private static final Template YEAR_AND_MONTH = Template.of("0000-00-");
    private static final Template MONTH_AND_DAY = Template.of("00-00-00");
    private static final Template TIME = Template.of("00:00:00");

    /** The fraction of a second in the last time read. */
    private int nanos;

    /** Eight characters, where a zero stands for any digit. */
    private record Template(long text, long headroom) {
        static Template of(String pattern) {
            long headroom = 0;
            for (int i = 0; i < Long.BYTES; i++) {
                headroom |= (pattern.charAt(i) == '0' ? 0x80L - 10 : 0x80L - 1) << (8 * i);
            }
            return new Template(Words.get(pattern.getBytes(UTF_8), 0), headroom);
        }

        /** Checks the text at {@code index}, and gives in each byte the two-digit number that starts there. */
        long pairs(byte[] bytes, int index) {
            long values = Words.get(bytes, index) ^ text;
            check((((values + headroom) | values) & Words.HIGH_BITS) == 0);
            return values * 10 + (values >>> 8);
        }
    }

    /** Days since the epoch. */
    static int readDate(JsonScanner in) {
        expect(in, '"');
        int day = date(in);
        expect(in, '"');
        return day;
    }

    /** Milliseconds of the day. */
    int readTime(JsonScanner in) {
        expect(in, '"');
        int millis = time(in);
        expect(in, '"');
        return millis;
    }

    /** Milliseconds since the epoch; {@link #nanosOfMilli} has the rest. */
    long readTimestamp(JsonScanner in, char separator, boolean endsInZ) {
        expect(in, '"');
        long day = date(in);
        expect(in, separator);
        long millis = day * MILLIS_PER_DAY + time(in);
        if (endsInZ) {
            expect(in, 'Z');
        }
        expect(in, '"');
        return millis;
    }

    int nanosOfMilli() {
        return nanos % NANOS_PER_MILLI;
    }

    private static int date(JsonScanner in) {
        long head = YEAR_AND_MONTH.pairs(in.bytes, in.position);
        int year = pair(head, 0) * 100 + pair(head, 2);
        int month = pair(head, 5);
        int day = pair(MONTH_AND_DAY.pairs(in.bytes, in.position + 2), 6);
        check(year >= 1 && month >= 1 && month <= 12 && day >= 1);
        check(day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
        in.position += DATE_LENGTH;
        return (int) LocalDate.of(year, month, day).toEpochDay();
    }

    private int time(JsonScanner in) {
        byte[] bytes = in.bytes;
        long pairs = TIME.pairs(bytes, in.position);
        int hour = pair(pairs, 0);
        int minute = pair(pairs, 3);
        int second = pair(pairs, 6);
        check(hour < 24 && minute < 60 && second < 60);
        int index = in.position + TIME_LENGTH;
        nanos = 0;
        if (bytes[index] == '.') {
            int first = ++index;
            int fraction = 0;
            while (bytes[index] >= '0' && bytes[index] <= '9') {
                fraction = 10 * fraction + bytes[index++] - '0';
            }
            check(index > first && index - first <= 9);
            nanos = fraction * (int) Cells.powerOfTen(9 - (index - first));
        }
        in.position = index;
        return ((hour * 60 + minute) * 60 + second) * 1000 + nanos / NANOS_PER_MILLI;
    }

    private static int pair(long pairs, int place) {
        return (int) (pairs >>> (8 * place)) & 0xFF;
    }

    private static void expect(JsonScanner in, char expected) {
        check(in.bytes[in.position++] == expected);
    }

    private static void check(boolean plain) {
        if (!plain) {
            throw new Unsure("a date or time that is not in its plain form");
        }
    }
}
