package io.kafkasrc.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.SchemaRegistryStandIn;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.formats.avro.AvroFormatFactory;
import org.apache.flink.formats.csv.CsvFormatFactory;
import org.apache.flink.formats.json.JsonFormatFactory;
import org.apache.flink.formats.raw.RawFormatFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Random tables and records, valid and damaged, through the fast decoders and the stock formats.
 *
 * <p>{@code -Dkafkasrc.format.cases} is the number of records in all, and {@code -Dkafkasrc.format.seed} the first
 * table's seed.
 */
class DifferentialTest {
    private static final long CASES = Long.getLong("kafkasrc.format.cases", 30_000);
    private static final long FIRST_SEED = Long.getLong("kafkasrc.format.seed", 1);
    private static final int RECORDS_PER_TABLE = CASES < 1_000_000 ? 50 : 2000;

    @AutoClose
    private final SchemaRegistryStandIn registry = SchemaRegistryStandIn.start();

    @Test
    void jsonGivesTheStockRowsAndFailures() {
        compare("json", 30, RandomCase::json);
    }

    @Test
    void debeziumJsonGivesTheStockRowsAndFailures() {
        compare("debezium-json", 10, RandomCase::debezium);
    }

    @Test
    void avroGivesTheStockRowsAndFailures() {
        compare("avro", 20, RandomCase::avro);
    }

    @Test
    void registryAvroGivesTheStockRowsAndFailuresAsSchemasEvolve() {
        compare("avro-confluent", 15, dice -> RandomCase.registryAvro(dice, registry));
    }

    @Test
    void csvGivesTheStockRowsAndFailures() {
        compare("csv", 20, RandomCase::csv);
    }

    @Test
    void rawGivesTheStockRowsAndFailures() {
        compare("raw", 5, RandomCase::raw);
    }

    @Test
    void theInstalledFormatsAreThoseThatTheBuildAskedFor() {
        String version = System.getProperty("kafkasrc.format.flink", "1.20");
        for (Class<?> type : List.of(
                JsonFormatFactory.class, AvroFormatFactory.class, CsvFormatFactory.class, RawFormatFactory.class)) {
            assertThat(type.getPackage().getImplementationVersion()).startsWith(version);
        }
    }

    private static void compare(String format, int percentOfCases, Function<Dice, RandomCase> cases) {
        long compared = 0;
        long valid = 0;
        long validAndFast = 0;
        long seed = FIRST_SEED;
        for (; compared < CASES * percentOfCases / 100; seed++) {
            try {
                Dice dice = new Dice(seed);
                RandomCase random = cases.apply(dice);
                Differential differential = new Differential(
                        random.table(), dice.projection(random.table().type().getFieldCount()));
                for (int i = 0; i < RECORDS_PER_TABLE; i++) {
                    boolean isValid = i % 2 == 0;
                    Differential.Path path = differential.check((isValid ? random.valid() : random.mutated()).get());
                    compared += path == Differential.Path.NOT_COMPARED ? 0 : 1;
                    valid += isValid ? 1 : 0;
                    validAndFast += isValid && path == Differential.Path.FAST ? 1 : 0;
                }
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With -Dkafkasrc.format.seed=" + seed + ": " + e.getMessage(), e);
            }
        }
        System.out.printf(
                "%s: %,d records of %,d tables agree; %.2f%% of %,d valid ones took the fast path%n",
                format, compared, seed - FIRST_SEED, 100.0 * validAndFast / valid, valid);
        assertThat((double) validAndFast / valid).isGreaterThanOrEqualTo(0.95);
    }
}
