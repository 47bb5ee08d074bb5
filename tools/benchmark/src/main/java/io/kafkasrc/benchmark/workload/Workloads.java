package io.kafkasrc.benchmark.workload;

import static io.kafkasrc.benchmark.workload.StreamWorkloads.STRINGS;
import static io.kafkasrc.benchmark.workload.StreamWorkloads.STRING_JOB;
import static io.kafkasrc.benchmark.workload.StreamWorkloads.TEXT;
import static io.kafkasrc.benchmark.workload.Target.atMost;
import static io.kafkasrc.benchmark.workload.Target.noWorse;
import static io.kafkasrc.benchmark.workload.Target.shown;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.data.Payloads;
import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.job.Readers;
import io.kafkasrc.benchmark.job.StreamJob;
import io.kafkasrc.benchmark.job.Throttle;
import io.kafkasrc.benchmark.trial.Backfill;
import io.kafkasrc.benchmark.trial.Commands;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.trial.FullLoad;
import io.kafkasrc.benchmark.trial.Latency;
import io.kafkasrc.benchmark.trial.Scale;
import io.kafkasrc.benchmark.trial.Soak;
import io.kafkasrc.benchmark.trial.Timings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** All workloads, in groups. */
public final class Workloads {
    /** Runs only when named, and only once. */
    public static final String SOAK = "soak";

    /** Ten times the partitions: linear cost gives 10 and quadratic 100. The margin is for noise. */
    private static final double LINEAR = 15;

    private static final Dataset FEW = Dataset.of(TEXT, 1_200);
    private static final Dataset LARGE = STRINGS.times(4);
    private static final Dataset TEN_THOUSAND_PARTITIONS =
            Dataset.of(TEXT, 1_000).oneRecordPerBatch().partitions(1_000).times(10);

    /** Workloads that can be chosen together by this name. */
    public record Group(String name, List<Workload> workloads) {}

    private Workloads() {}

    public static List<Group> groups() {
        return List.of(
                new Group("datastream", StreamWorkloads.headline()),
                new Group("datastream-variants", StreamWorkloads.variants()),
                new Group("sql", SqlWorkloads.headline()),
                new Group("sql-variants", SqlWorkloads.variants()),
                new Group("push-down", SqlWorkloads.pushDown()),
                new Group("behaviour", behaviour()),
                new Group("interfaces", StreamWorkloads.interfaces()),
                new Group("datastream-shapes", StreamWorkloads.shapes()),
                new Group("sql-shapes", SqlWorkloads.shapes()),
                new Group("sql-fallback", List.of(SqlWorkloads.stockFormat())),
                new Group("command-line", commands()),
                new Group("long", List.of(soak())));
    }

    /** The workloads with these names or in groups with these names; for no names, all but the soak. */
    public static List<Workload> select(List<String> names) {
        List<Workload> selected = new ArrayList<>();
        List<String> unknown = new ArrayList<>(names.stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .toList());
        List<String> wanted = List.copyOf(unknown);
        for (Group group : groups()) {
            for (Workload workload : group.workloads) {
                List<String> aliases = List.of(group.name, workload.name());
                unknown.removeAll(aliases);
                if (wanted.isEmpty()
                        ? !workload.name().equals(SOAK)
                        : aliases.stream().anyMatch(wanted::contains)) {
                    selected.add(workload);
                }
            }
        }
        if (!unknown.isEmpty()) {
            throw new IllegalArgumentException(
                    "No workload or group is named " + String.join(" or ", unknown) + ". --list shows the names.");
        }
        return selected;
    }

    private static List<Workload> behaviour() {
        return List.of(
                Workload.of("latency", "from send to emit at 10,000 records/s", FEW, STRING_JOB)
                        .measuring(Latency::run, noWorse(Figure.LATENCY_P50), noWorse(Figure.LATENCY_P99)),
                Workload.of("checkpoints", "checkpoints under full load", STRINGS, STRING_JOB)
                        .measuring(FullLoad::checkpoints, noWorse(Figure.CHECKPOINT)),
                Workload.of(
                                "checkpoints-throttled",
                                "checkpoints with both held to 2 M records/s downstream",
                                STRINGS,
                                STRING_JOB.then(values -> values.filter(new Throttle<>(2_000_000))))
                        .measuring(FullLoad::checkpoints, shown(Figure.CHECKPOINT)),
                Workload.of("silence", "a topic that gets no records", FEW.partitions(16), STRING_JOB)
                        .measuring(Timings::silence, noWorse(Figure.SILENT_CPU)),
                Workload.of(
                                "allocation",
                                "fetching and walking, with nothing emitted",
                                LARGE,
                                StreamJob.of(Readers.silent()))
                        .measuring(FullLoad::allocation, atMost(Figure.ALLOCATION, 1), noWorse(Figure.THROUGHPUT)),
                Workload.of(
                                "backfill",
                                "windows over partitions of uneven density",
                                Dataset.of(TEXT, 12_000_000).weighted(Backfill.DENSITIES),
                                Backfill.job())
                        .measuring(
                                Backfill::run,
                                Target.better(Figure.WINDOW_STATE, 10),
                                atMost(Figure.RUNNING_AHEAD, 5),
                                shown(Figure.DURATION)),
                scale(),
                Workload.of("small-input", "a bounded job over 1,200 records", FEW.partitions(4), STRING_JOB)
                        .measuring(Timings::bounded, noWorse(Figure.DURATION)),
                Workload.of("large-input", "a bounded job over 64 M records, 7 GB", LARGE, STRING_JOB)
                        .measuring(Timings::bounded, noWorse(Figure.DURATION)),
                Workload.of("start-up", "the first job of a cold JVM", FEW.partitions(4), STRING_JOB)
                        .measuring(Timings::startUp, noWorse(Figure.FIRST_RECORD)));
    }

    private static Workload scale() {
        return Workload.of("scale", "1,000 and 10,000 partitions", TEN_THOUSAND_PARTITIONS, STRING_JOB)
                .against(Contender.APACHE)
                .measuring(
                        Scale::run,
                        shown(Figure.START_LARGE),
                        shown(Figure.START_SMALL),
                        atMost(Figure.START_GROWTH, LINEAR),
                        shown(Figure.CHECKPOINT_LARGE),
                        shown(Figure.CHECKPOINT_SMALL),
                        atMost(Figure.CHECKPOINT_GROWTH, LINEAR),
                        shown(Figure.DISCOVERY_LARGE),
                        shown(Figure.DISCOVERY_SMALL),
                        atMost(Figure.DISCOVERY_GROWTH, LINEAR));
    }

    private static List<Workload> commands() {
        Target[] times = Commands.FIGURES.stream().map(Target::shown).toArray(Target[]::new);
        return Stream.of(
                        Workload.of(
                                "commands-small",
                                "tools/kafkasrc on 4 partitions of JSON, and a savepoint without other state",
                                Dataset.of(Payloads.eventJson(), 2_400).partitions(4),
                                STRING_JOB),
                        Workload.of(
                                "commands-large",
                                "tools/kafkasrc on 10,000 partitions, and a savepoint of 250 MB",
                                TEN_THOUSAND_PARTITIONS,
                                Commands.jobWithState(250_000)))
                .map(workload -> workload.against().measuring(Commands::run, times))
                .toList();
    }

    private static Workload soak() {
        return Workload.of(SOAK, "one long job at 200,000 records/s; runs only when named", FEW, STRING_JOB)
                .against()
                .measuring(
                        Soak::run,
                        atMost(Figure.HEAP_GROWTH, 5),
                        atMost(Figure.DIRECT_GROWTH, 1),
                        atMost(Figure.THREAD_GROWTH, 2),
                        atMost(Figure.SOCKET_GROWTH, 2));
    }
}
