package io.kafkasrc.format;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Numbers and times as the text formats write them. */
record RandomLiterals(Dice dice) {
    String number() {
        return switch (dice.below(5)) {
            case 0 -> "" + dice.integer(40);
            case 1 -> dice.integer(20) + "." + dice.digits(dice.between(1, 6));
            case 2 -> "" + dice.fraction();
            case 3 -> "" + (float) (dice.fraction() * dice.integer(30) + 0.5);
            default ->
                dice.integer(10) + "." + dice.digits(dice.between(1, 22)) + dice.pick(List.of("e", "E-", "e+"))
                        + dice.below(40);
        };
    }

    String decimal(LogicalType type) {
        int scale = LogicalTypeChecks.getScale(type);
        int room = LogicalTypeChecks.getPrecision(type) - scale;
        // Too many digits give NULL, which is ordinary only where the column takes it.
        if (type.isNullable() && dice.oneIn(5)) {
            return number();
        }
        String whole = room == 0 || dice.oneIn(5) ? "0" : dice.between(1, 8) + dice.digits(dice.below(room));
        int fraction = dice.below(scale + (room == 0 ? 1 : 4));
        return (dice.oneIn(3) ? "-" : "") + whole + (fraction == 0 ? "" : "." + dice.digits(fraction));
    }

    String date() {
        return LocalDate.ofEpochDay(dice.oneIn(5) ? dice.between(-719_162, 2_932_896) : dice.below(25_000))
                .toString();
    }

    String time(int mostDigits) {
        int digits = dice.below(mostDigits + 1);
        String seconds = LocalTime.ofSecondOfDay(dice.below(86_400))
                .withNano(1)
                .toString()
                .substring(0, 8);
        return digits == 0 ? seconds : seconds + "." + dice.digits(digits);
    }

    /** A {@code fine} one may have more digits than its column. */
    String timestamp(LogicalType type, char separator, boolean fine) {
        int digits = fine || LogicalTypeChecks.getPrecision(type) > 3 ? 9 : 3;
        return date() + separator + time(digits) + (type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) ? "Z" : "");
    }
}
