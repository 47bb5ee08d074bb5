package io.kafkasrc.table;

import static io.kafkasrc.table.DeclaredTable.plain;
import static io.kafkasrc.table.DeclaredTable.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableOptionsTest {
    private static final String BOUNDED = "scan.bounded.mode=latest-offset";
    private static final String FROM_OFFSETS = "scan.startup.mode=specific-offsets|scan.startup.specific-offsets=";

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '"', textBlock = """
            scan.startup.mod=earliest-offset -> Did you mean 'scan.startup.mode'?
            Scan.Push-Down=on -> Did you mean 'scan.push-down'?
            topic =clicks -> no option 'topic '. Did you mean 'topic'?
            topics=clicks -> Did you mean 'topic'?
            group.id=g -> Did you mean 'properties.group.id'?
            auto.offset.reset=earliest -> Did you mean 'properties.auto.offset.reset'?
            on-bad-record=skip -> Did you mean 'scan.on-bad-record'?
            scan.rate-limit=5 -> Did you mean 'scan.rate-limit.records-per-second'?
            scan.watermark.idle-timout=1s -> Did you mean 'scan.watermark.idle-timeout'?
            json.ignore-parse-error=true -> Did you mean 'json.ignore-parse-errors'?
            value.json.ignore-parse-errors=true -> Did you mean 'json.ignore-parse-errors'?
            format=|value.format=json|json.ignore-parse-errors=true -> Did you mean 'value.json.ignore-parse-errors'?
            properties.isolation.levle=read_committed -> Did you mean 'isolation.level'?
            properties.interceptor.classes=a.B -> 'interceptor.classes' cannot work here
            properties.bootstrap.servers= -> 'properties.bootstrap.servers'
            format=jsno -> 'format' = 'jsno' does not name one installed format
            format= -> Set 'format'
            value.format=avro -> 'format' and 'value.format' are the same setting
            topic= -> Set 'topic' or 'topic-pattern'
            topic=; -> Set 'topic' or 'topic-pattern'
            topic=a,b -> ';' between them
            topic-pattern=c.* -> 'topic' and 'topic-pattern' are both set
            topic=|topic-pattern=*x -> 'topic-pattern' is a regular expression
            topic=a;b|scan.partitions=0 -> 'scan.partitions' needs exactly one name in 'topic'
            scan.partitions=0-3 -> 'scan.partitions' is written like '0,2,3', and cannot hold '0-3'
            scan.partitions=, -> 'scan.partitions' names no partition
            scan.startup.mode=earliest -> 'scan.startup.mode' cannot be 'earliest'. It is one of 'earliest-offset',
            scan.on-bad-record=skipp -> Did you mean 'skip'?
            scan.push-down=true -> It is one of 'auto', 'on', 'off'
            scan.startup.mode=group-offsets -> 'properties.group.id'
            scan.bounded.mode=group-offsets -> 'properties.group.id'
            scan.startup.mode=timestamp -> 'scan.startup.mode' = 'timestamp' needs 'scan.startup.timestamp-millis'
            scan.bounded.mode=specific-offsets -> needs 'scan.bounded.specific-offsets'
            scan.startup.timestamp-millis=5 -> no effect unless 'scan.startup.mode' = 'timestamp'
            scan.bounded.mode=latest-offset|scan.bounded.timestamp-millis=5 -> unless 'scan.bounded.mode' = 'timestamp'
            scan.startup.mode=timestamp|scan.startup.timestamp-millis=1700000000 -> 'scan.startup.timestamp-millis' is in milliseconds since 1970, but 1700000000 looks like seconds
            scan.bounded.mode=timestamp|scan.bounded.timestamp-millis=1700000000 -> 'scan.bounded.timestamp-millis' is in milliseconds
            scan.startup.mode=timestamp|scan.startup.timestamp-millis=1700000000000000 -> looks like microseconds
            scan.startup.mode=timestamp|scan.startup.timestamp-millis=-1 -> 'scan.startup.timestamp-millis' is in milliseconds
            scan.startup.mode=timestamp|scan.startup.timestamp-millis=2024-01-01 -> 'scan.startup.timestamp-millis'
            scan.startup.mode=specific-offsets|scan.startup.specific-offsets=0:42 -> which '0:42' is not
            scan.startup.mode=specific-offsets|scan.startup.specific-offsets=partition:0,offset:99999999999999999999 -> 'scan.startup.specific-offsets' is written like
            scan.startup.mode=specific-offsets|scan.startup.specific-offsets=partition:0,offset:1;partition:0,offset:2 -> names partition 0 twice
            scan.on-bad-record=dead-letter -> 'scan.dead-letter.topic'
            scan.dead-letter.topic=bad -> 'scan.on-bad-record' = 'dead-letter'
            scan.checkpoint.trigger-count=5|scan.bounded.mode=latest-offset -> 'scan.checkpoint.trigger-count'
            scan.buffer-memory=32 -> 'scan.buffer-memory'
            scan.buffer-memory=much -> 'scan.buffer-memory'
            scan.partition-idle-timeout=soon -> 'scan.partition-idle-timeout'
            scan.fast-decoders=no -> 'scan.fast-decoders'
            scan.parallelism=0 -> 'scan.parallelism' must be 1 or more
            scan.watermark.alignment.group=g -> 'scan.watermark.alignment.max-drift'
            key.format=json -> 'key.format' and 'key.fields' go together
            key.fields=id -> 'key.format' and 'key.fields' go together
            key.format=json|key.fields=ID -> Did you mean 'id'?
            key.format=json|key.fields=id,name -> Separate names with ';'
            key.format=json|key.fields=id;id -> 'key.fields' names a column twice
            key.format=debezium-json|key.fields=id -> a key cannot be a changelog
            key.format=json|key.fields=id|key.fields-prefix=i -> needs 'value.fields-include' = 'EXCEPT_KEY'
            key.format=json|key.fields=id|key.fields-prefix=k|value.fields-include=EXCEPT_KEY -> 'id' does not start with it
            """)
    void wrongOptionIsRefusedByName(String options, String message) {
        assertRefused(plain().with(options), message);
    }

    @Test
    void tableThatContradictsItsConnectorIsRefused() {
        assertRefused(plain().keyed(), "'upsert-kafkasrc'");
        assertRefused(plain().inBatchMode(), "Set 'scan.bounded.mode'");
        assertRefused(plain().with("connector=upsert-kafkasrc|format=|key.format=raw"), "needs a PRIMARY KEY");
        assertRefused(upsert().with("key.format="), "Set 'key.format'");
        assertRefused(upsert().with("key.fields=id"), "from the PRIMARY KEY");
        assertRefused(upsert().with("value.format=|format=json"), "Did you mean 'value.format'?");
        assertRefused(upsert().with("value.format=debezium-json"), "cannot be a changelog");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            'topic= clicks ; views ;' -> topic=clicks;views
            topic=clicks;clicks -> topic=clicks
            'format= json ' -> format=json
            scan.partitions= 0, 2;3, -> scan.partitions=0,2,3
            'scan.startup.mode=Latest-Offset\t' -> scan.startup.mode=latest-offset
            scan.on-topic-replaced=KEEP_OFFSETS -> scan.on-topic-replaced=keep-offsets
            scan.buffer-memory=64MB -> scan.buffer-memory=64 mb
            scan.rate-limit.records-per-second= 100 -> scan.rate-limit.records-per-second=100
            key.format=json|key.fields=id; name;|value.fields-include=all -> key.format=json|key.fields=id;name
            scan.startup.timestamp-millis=|topic-pattern= -> topic=clicks
            sink.partitioner=fixed -> topic=clicks
            """)
    void optionAsPeopleTypeItGivesTheSameSource(String typed, String clean) throws IOException {
        assertThat(plain().with(typed).fingerprint())
                .isEqualTo(plain().with(clean).fingerprint());
    }

    @Test
    void specificOffsetsMayHoldSpacesCapitalsAndALastSeparator() throws IOException {
        assertThat(plain().with(FROM_OFFSETS + "Partition: 0, Offset: 42 ;\n partition:1,offset:7;")
                        .fingerprint())
                .isEqualTo(plain().with(FROM_OFFSETS + "partition:0,offset:42;partition:1,offset:7")
                        .fingerprint());
    }

    @Test
    void onlyAPlainTableWithAGroupStartsAtTheGroupsOffsets() {
        assertThat(plain().source().toString()).contains("earliest");
        assertThat(plain().with("properties.group.id=g").source().toString()).contains("group offsets");
        assertThat(upsert().with("properties.group.id=g").source().toString())
                .contains("earliest")
                .doesNotContain("group offsets");
    }

    @Test
    void pushDownIsOnForBoundedReadsUnlessTurnedOff() {
        assertThat(plain().scan()).isNotInstanceOfAny(SupportsProjectionPushDown.class, SupportsFilterPushDown.class);
        assertThat(plain().with(BOUNDED + "|scan.push-down=off").scan()).isExactlyInstanceOf(KafkaTableSource.class);
        assertThat(plain().with(BOUNDED).scan()).isInstanceOf(SupportsFilterPushDown.class);
        assertThat(plain().with("scan.push-down=on").scan()).isInstanceOf(SupportsFilterPushDown.class);
    }

    @Test
    void changelogsAreProjectedButNeverPruned() {
        for (DeclaredTable table : List.of(upsert(), upsert().inBatchMode(), plain().with("format=debezium-json"))) {
            assertThat(table.with(BOUNDED).scan()).isExactlyInstanceOf(KafkaTableSource.Projecting.class);
        }
    }

    @Test
    void scanWithHintsIsPrunedButNotProjectedOnAFlinkThatWouldLoseThem() {
        assertThat(plain().with(BOUNDED).scan()).isExactlyInstanceOf(PruningTableSource.Projecting.class);
        assertThat(plain().with(BOUNDED).hinted().scan()).isExactlyInstanceOf(PruningTableSource.class);
    }

    @Test
    void catalogOverridesTheAddressAndStartOfACompiledPlan() {
        DeclaredTable table = plain().with("scan.startup.mode=timestamp|scan.startup.timestamp-millis=5")
                .inCatalog("scan.startup.mode", "latest-offset")
                .inCatalog("properties.bootstrap.servers", "localhost:9093");

        assertThat(table.source().toString()).contains("latest", "localhost:9093");
    }

    @Test
    void writingWithoutApachesConnectorNamesTheJar() {
        assertThatThrownBy(() -> plain().write()).hasMessageContainingAll("'kafka'", "flink-sql-connector-kafka");
        assertThatThrownBy(() -> upsert().write()).hasMessageContaining("'upsert-kafka'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "properties.sasl.jaas.config",
                "properties.sasl.jaas.confg",
                "sasl.jaas.conf",
                "properties.ssl.keystore.key",
                "properties.basic.auth.user.info"
            })
    void refusalShowsNoSecret(String option) {
        DeclaredTable table = plain().with(option + "=hunter2|scan.on-bad-record=?");

        assertThat(List.of(catchThrowable(table::scan), catchThrowable(table::write)))
                .map(ExceptionUtils::stringifyException)
                .allSatisfy(error -> assertThat(error).contains("c.d.t").doesNotContain("hunter2"));
    }

    private static void assertRefused(DeclaredTable table, String message) {
        assertThatThrownBy(table::scan)
                .isInstanceOf(ValidationException.class)
                .hasMessageStartingWith("Cannot read table 'c.d.t'. ")
                .hasMessageContaining(message);
    }
}
