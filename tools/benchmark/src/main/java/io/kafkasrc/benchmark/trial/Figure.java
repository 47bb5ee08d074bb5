package io.kafkasrc.benchmark.trial;

/** Something that a trial measures. Less is better, except for throughput. */
public enum Figure {
    THROUGHPUT("throughput", "M records/s"),
    CPU_PER_RECORD("CPU per record", "ns"),
    ALLOCATION("allocation per record", "bytes"),
    STOCK_FORMAT("handed to the stock format", "%"),
    COMPILING("compiler's share of CPU", "%"),
    DURATION("from running to finished", "ms"),
    FIRST_RECORD("from building the job to its first record", "ms"),
    LATENCY_P50("latency, p50", "ms"),
    LATENCY_P99("latency, p99", "ms"),
    CHECKPOINT("checkpoint duration, median", "ms"),
    SILENT_CPU("CPU while silent", "ms/s"),
    WINDOW_STATE("peak window state", "entries"),
    RUNNING_AHEAD("records over one window ahead", "%"),
    START_SMALL("start, 1,000 partitions", "ms"),
    START_LARGE("start, 10,000 partitions", "ms"),
    START_GROWTH("start, growth", "times"),
    CHECKPOINT_SMALL("checkpoint, 1,000 partitions", "ms"),
    CHECKPOINT_LARGE("checkpoint, 10,000 partitions", "ms"),
    CHECKPOINT_GROWTH("checkpoint, growth", "times"),
    DISCOVERY_SMALL("CPU per discovery, 1,000 partitions", "ms"),
    DISCOVERY_LARGE("CPU per discovery, 10,000 partitions", "ms"),
    DISCOVERY_GROWTH("CPU per discovery, growth", "times"),
    HELP("--help", "ms"),
    INSPECT("savepoint inspect", "ms"),
    INSPECT_WITH_CLUSTER("savepoint inspect, with the cluster", "ms"),
    SET_OFFSETS("savepoint set-offsets", "ms"),
    CONVERT("savepoint convert", "ms"),
    DOCTOR("doctor", "ms"),
    DDL("ddl", "ms"),
    HEAP_GROWTH("growth of the live heap", "MB"),
    DIRECT_GROWTH("growth of direct memory", "MB"),
    THREAD_GROWTH("growth in threads", "threads"),
    SOCKET_GROWTH("growth in sockets", "sockets");

    private final String label;
    private final String unit;

    Figure(String label, String unit) {
        this.label = label;
        this.unit = unit;
    }

    public String label() {
        return label;
    }

    public String unit() {
        return unit;
    }

    /** How many times better the first value is than the second. */
    public double advantage(double first, double second) {
        return this == THROUGHPUT ? first / second : second / first;
    }
}
