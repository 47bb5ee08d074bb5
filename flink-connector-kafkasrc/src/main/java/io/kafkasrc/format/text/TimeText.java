package io.kafkasrc.format.text;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Reads dates, times and timestamps in their plain forms. Flink's parsers take a few odd ones too; those are theirs. */
public final class TimeText {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int DATE_LENGTH = 10;
    private static final int TIME_LENGTH = 8;

    private static final Template YEAR_AND_MONTH = Template.of("0000-00-");
    private static final Template MONTH_AND_DAY = Template.of("00-00-00");
    private static final Template TIME = Template.of("00:00:00");

    /** The fraction of a second in the last time read. */
    private int nanos;

    private int end;

    /** How a column's timestamps are written, and whether it holds only their milliseconds. */
    public record Form(char separator, boolean endsInZ, boolean compact) {
        /** The form for a column whose dates and times have {@code separator} between them. */
        public static Form of(LogicalType type, char separator) {
            return new Form(
                    separator,
                    type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE),
                    TimestampData.isCompact(LogicalTypeChecks.getPrecision(type)));
        }
    }

    /** Eight characters, where a zero stands for any digit. */
    private record Template(long text, long headroom) {
        static Template of(String pattern) {
            long headroom = 0;
            for (int i = 0; i < Long.BYTES; i++) {
                headroom |= (pattern.charAt(i) == '0' ? 0x80L - 10 : 0x80L - 1) << (8 * i);
            }
            return new Template(Words.of(pattern), headroom);
        }

        /** Checks the text at {@code index}, and gives in each byte the two-digit number that starts there. */
        long pairs(byte[] bytes, int index) {
            long values = Words.get(bytes, index) ^ text;
            check((((values + headroom) | values) & Words.HIGH_BITS) == 0);
            return values * 10 + (values >>> 8);
        }
    }

    /** Where the text that was read last ends. */
    public int end() {
        return end;
    }

    /** Days since the epoch. */
    public int readDate(byte[] bytes, int start) {
        long head = YEAR_AND_MONTH.pairs(bytes, start);
        int year = pair(head, 0) * 100 + pair(head, 2);
        int month = pair(head, 5);
        int day = pair(MONTH_AND_DAY.pairs(bytes, start + 2), 6);
        check(year >= 1 && month >= 1 && month <= 12 && day >= 1);
        check(day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
        end = start + DATE_LENGTH;
        return (int) LocalDate.of(year, month, day).toEpochDay();
    }

    /** Milliseconds of the day. */
    public int readTime(byte[] bytes, int start) {
        long pairs = TIME.pairs(bytes, start);
        int hour = pair(pairs, 0);
        int minute = pair(pairs, 3);
        int second = pair(pairs, 6);
        check(hour < 24 && minute < 60 && second < 60);
        int index = start + TIME_LENGTH;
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
        end = index;
        return ((hour * 60 + minute) * 60 + second) * 1000 + nanos / NANOS_PER_MILLI;
    }

    /** Reads a timestamp in the workspace into a cell. One that is too fine for it calls for {@link FineTimestamps}. */
    public void readTimestamp(Form form, Workspace workspace, int start, Cells cells, int index) {
        long millis = readMillis(workspace.bytes(), start, form.separator, form.endsInZ);
        if (!form.compact) {
            cells.setFineTimestamp(index, millis, nanos % NANOS_PER_MILLI, workspace);
        } else if (nanos % NANOS_PER_MILLI == 0) {
            cells.set(index, millis);
        } else {
            throw new FineTimestamps.Needed();
        }
    }

    /** A timestamp in ISO 8601, in UTC. */
    public Instant readInstant(byte[] bytes, int start) {
        return Instant.ofEpochSecond(Math.floorDiv(readMillis(bytes, start, 'T', true), 1000), nanos);
    }

    private long readMillis(byte[] bytes, int start, char separator, boolean endsInZ) {
        long day = readDate(bytes, start);
        check(bytes[start + DATE_LENGTH] == separator);
        long millis = day * MILLIS_PER_DAY + readTime(bytes, start + DATE_LENGTH + 1);
        check(!endsInZ || bytes[end++] == 'Z');
        return millis;
    }

    private static int pair(long pairs, int place) {
        return (int) (pairs >>> (8 * place)) & 0xFF;
    }

    private static void check(boolean plain) {
        if (!plain) {
            throw new Unsure("a date or time that is not in its plain form");
        }
    }
}
