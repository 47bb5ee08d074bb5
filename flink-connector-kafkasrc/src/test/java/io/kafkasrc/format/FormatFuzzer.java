package io.kafkasrc.format;

import io.kafkasrc.broker.SchemaRegistryStandIn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Jazzer's targets for the JSON and Avro parsers. The first byte of the input picks a table, the rest is the record, and
 * the stock format is the judge.
 */
public final class FormatFuzzer {
    private static final int TABLES = 64;

    private final List<RandomCase> cases;
    private final List<Differential> differentials = new ArrayList<>();

    private FormatFuzzer(BiFunction<Integer, Dice, RandomCase> generator) {
        cases = IntStream.range(0, TABLES)
                .mapToObj(seed -> generator.apply(seed, new Dice(seed)))
                .toList();
        for (int seed = 0; seed < TABLES; seed++) {
            Table table = cases.get(seed).table();
            differentials.add(new Differential(
                    table, new Dice(-seed).projection(table.type().getFieldCount())));
        }
    }

    /** The target for {@code json} and {@code debezium-json}. */
    public static final class Json {
        static final FormatFuzzer FUZZER =
                new FormatFuzzer((seed, dice) -> seed % 4 == 0 ? RandomCase.debezium(dice) : RandomCase.json(dice));

        private Json() {}

        public static void fuzzerInitialize(String[] corpus) throws IOException {
            FUZZER.seed(Path.of(corpus[0]));
        }

        public static void fuzzerTestOneInput(byte[] input) {
            FUZZER.check(input);
        }
    }

    /** The target for {@code avro} and {@code avro-confluent}. */
    public static final class Avro {
        private static final SchemaRegistryStandIn REGISTRY = SchemaRegistryStandIn.start();
        static final FormatFuzzer FUZZER = new FormatFuzzer(
                (seed, dice) -> seed % 2 == 0 ? RandomCase.registryAvro(dice, REGISTRY) : RandomCase.avro(dice));
        private static final int LAST_ID = REGISTRY.register("\"null\"");

        private Avro() {}

        public static void fuzzerInitialize(String[] corpus) throws IOException {
            FUZZER.seed(Path.of(corpus[0]));
        }

        public static void fuzzerTestOneInput(byte[] input) {
            byte[] known = input.clone();
            if (known.length > 5 && known[0] % 2 == 0) {
                // A schema that the registry has: any other id would only test the HTTP client.
                ByteBuffer.wrap(known)
                        .putInt(2, 1 + Math.floorMod(ByteBuffer.wrap(input).getInt(2) - 1, LAST_ID));
            }
            FUZZER.check(known);
        }

        public static void fuzzerTearDown() {
            REGISTRY.close();
        }
    }

    /** Writes a few records of each table, for the fuzzer to start from. */
    private void seed(Path corpus) throws IOException {
        for (int i = 0; i < 4 * TABLES; i++) {
            byte[] record = cases.get(i % TABLES).valid().get();
            Files.write(
                    corpus.resolve("seed-" + i),
                    ByteBuffer.allocate(1 + record.length)
                            .put((byte) (i % TABLES))
                            .put(record)
                            .array());
        }
    }

    private void check(byte[] input) {
        if (input.length > 0) {
            differentials.get(Math.floorMod(input[0], TABLES)).check(Arrays.copyOfRange(input, 1, input.length));
        }
    }
}
