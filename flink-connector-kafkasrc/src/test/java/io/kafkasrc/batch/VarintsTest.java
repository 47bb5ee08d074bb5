package io.kafkasrc.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.ByteUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VarintsTest {

    @ParameterizedTest
    @ValueSource(longs = {0, -1, 63, -64, 64, -65, 8_191, -8_192, 8_192, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE})
    void numberThatKafkaWroteIsReadBack(long number) {
        Varints in = over(number);

        assertThat(in.readLong()).isEqualTo(number);
        assertThat(in.at).isEqualTo(ByteUtils.sizeOfVarlong(number));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 63, 64, 8_191, 8_192, Integer.MAX_VALUE})
    void numberMayReachItsLimitButNotPassIt(int number) {
        assertThat(over(number).readUpTo(number)).isEqualTo(number);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> over(number).readUpTo(number - 1));
    }

    @ParameterizedTest
    @ValueSource(longs = {-2, -65, Integer.MIN_VALUE, 1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE})
    void lengthThatIsNegativeOrBeyondAnIntIsRefused(long length) {
        assertThatIndexOutOfBoundsException().isThrownBy(() -> over(length).readLength(Integer.MAX_VALUE));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> over(length).readLength(0));
    }

    @Test
    void refusalNamesTheNumberAndItsLimit() {
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> over(300).readUpTo(20))
                .withMessage("a length or an offset is 300 where at most 20 fits");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> over(-2).readLength(20))
                .withMessage("a length or an offset is -2 where it must not be negative");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> over(-1).readLength(0))
                .withMessage("a field runs past its record");
    }

    @Test
    void minusOneIsALengthOnlyBeforeTheEnd() {
        assertThat(over(-1).readLength(1)).isEqualTo(-1);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> over(-1).readLength(0));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> over(-1).readUpTo(Integer.MAX_VALUE));
    }

    private static Varints over(long number) {
        Varints in = new Varints();
        in.data = new byte[ByteUtils.sizeOfVarlong(number)];
        ByteUtils.writeVarlong(number, ByteBuffer.wrap(in.data));
        return in;
    }
}
