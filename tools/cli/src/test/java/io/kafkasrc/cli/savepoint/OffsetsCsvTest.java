package io.kafkasrc.cli.savepoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetsCsvTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "clicks,0,1200\nclicks,1,7\n",
                "topic,partition,offset\nclicks,0,1200\nclicks,1,7",
                "\uFEFF\"Topic\",\"Partition\",\"Offset\"\r\n\"clicks\",\"0\",\"1,200\"\r\n\r\nclicks,1,7\r\n,,\r\n",
                "sep=;\nOffsets after the outage;;\n\nOFFSET ; note ; topic ; partition\n1.200;a, b;clicks;0\n7,00;;clicks;1,0\n",
                "topic\tpartition\toffset\rclicks\t0\t1\u00A0200\rclicks\t1\t7.0\rclicks\t1\t7\r",
                "# a comment\n clicks , 0 , 1200 \n clicks , 1 , 7 \n"
            })
    void everyWayOfSavingGivesTheSameOffsets(String text) {
        assertThat(OffsetsCsv.parse("offsets.csv", text))
                .isEqualTo(Map.of(new TopicPartition("clicks", 0), 1200L, new TopicPartition("clicks", 1), 7L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            clicks,1,1.23457E+11 | line 2: the offset '1.23457E+11' is not plainly a whole number
            clicks,1,1.000       | line 2: the offset '1.000' is not plainly
            clicks,1,-1          | line 2: the offset '-1' is not plainly
            clicks,1,12.5        | line 2: the offset '12.5' is not plainly
            clicks,1,1,200       | line 2: it has 4 cells, not 3
            clicks,1,            | line 2: the offset is missing
            clicks,0,6           | line 2: clicks-0 was already given the offset 5
            "clicks,1,6          | A quote may be out of place
            """)
    void doubtfulRowIsRefusedByLine(String row, String message) {
        assertThatThrownBy(() -> OffsetsCsv.parse("offsets.csv", "clicks,0,5\n" + row))
                .hasMessageContaining(message);
    }

    @Test
    void otherEncodingOrColumnsAreNamed() {
        String utf16 = new String("clicks,0,5".getBytes(StandardCharsets.UTF_16), UTF_8);

        assertThatThrownBy(() -> OffsetsCsv.parse("offsets.csv", utf16)).hasMessageContaining("Save it as 'CSV UTF-8'");
        assertThatThrownBy(() -> OffsetsCsv.parse("offsets.csv", "topic,partition,lag\nclicks,0,5"))
                .hasMessageContaining("no header row with the columns topic, partition and offset");
    }
}
