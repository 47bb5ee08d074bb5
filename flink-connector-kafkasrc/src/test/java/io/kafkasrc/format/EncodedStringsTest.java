package io.kafkasrc.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodedStringsTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "plain", "Zürich", "東京", "a😀b", "half \ud83d", "\ude00 the other half", "\ud83dx"})
    void stringKeepsItsTextAndGetsTheBytesThatFlinkWouldGiveIt(String text) {
        RowData row = EncodedStrings.in(GenericRowData.of(7, null, StringData.fromString(text)));

        BinaryStringData encoded = (BinaryStringData) row.getString(2);
        assertThat(encoded.getBinarySection()).isNotNull();
        assertThat(encoded.toBytes()).isEqualTo(StringData.fromString(text).toBytes());
        assertThat(encoded).hasToString(text);
        assertThat(row).isEqualTo(GenericRowData.of(7, null, StringData.fromString(text)));
    }
}
