package io.kafkasrc.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.kafkasrc.broker.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** A standalone Flink of three processes on loopback: one JobManager and two TaskManagers. */
final class FlinkCluster implements AutoCloseable {
    static final String VERSION = "2.3.0";
    static final String COMMAND_LINE = "org.apache.flink.client.cli.CliFrontend";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern JOB_ID = Pattern.compile("Job ?ID:? (\\p{XDigit}{32})");
    private static final String CONFIG = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.bind-host: 127.0.0.1
            jobmanager.rpc.port: %d
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: %d
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            taskmanager.numberOfTaskSlots: 6
            taskmanager.load-balance.mode: SLOTS
            taskmanager.cpu.cores: 1
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.task.heap.size: 512m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.network.min: 32m
            taskmanager.memory.network.max: 32m
            taskmanager.memory.managed.size: 32m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            heartbeat.interval: 500
            restart-strategy.type: fixed-delay
            restart-strategy.fixed-delay.attempts: 20
            restart-strategy.fixed-delay.delay: 1 s
            execution.checkpointing.interval: 1 s
            execution.checkpointing.dir: %s
            """;

    private final Path directory;
    private final List<Path> lib;
    private final int restPort = Loopback.freePort();
    private final HttpClient http = HttpClient.newHttpClient();
    private final Jvm jobManager;
    private final List<Jvm> taskManagers;

    /** Launches it. The jars in {@code lib} come before Flink's own, as in a distribution. */
    FlinkCluster(Path directory, List<Path> lib) throws IOException {
        this.directory = directory;
        this.lib = lib;
        Files.writeString(
                directory.resolve("config.yaml"),
                CONFIG.formatted(
                        Loopback.freePort(),
                        restPort,
                        directory.resolve("checkpoints").toUri()));
        String taskManager = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner";
        jobManager = server("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
        taskManagers = List.of(server(taskManager), server(taskManager));
    }

    Jvm jobManager() {
        return jobManager;
    }

    List<Jvm> taskManagers() {
        return taskManagers;
    }

    void awaitTaskManagers() {
        eventually(
                () -> assertThat(get("/overview").path("taskmanagers").asInt()).isEqualTo(2));
    }

    /** Starts {@code bin/flink} with these arguments. */
    Jvm commandLine(List<String> arguments) throws IOException {
        return new Jvm(directory, Jars.join(lib, Jars.flink(VERSION)), COMMAND_LINE, arguments.toArray(String[]::new));
    }

    /** Starts {@code bin/sql-client.sh} on a script. */
    Jvm sqlClient(String script) throws IOException {
        Path file = Files.writeString(Files.createTempFile(directory, "script", ".sql"), script);
        return new Jvm(
                directory,
                Jars.join(lib, Jars.flink(VERSION, "sql-client", "sql-gateway", "python")),
                "org.apache.flink.table.client.SqlClient",
                "--history",
                directory.resolve("history").toString(),
                "--file",
                file.toString());
    }

    /** Waits for a client to end, and returns the id of the job that it submitted. */
    static String submittedJob(Jvm client) throws InterruptedException {
        Matcher id = JOB_ID.matcher(client.result());
        assertThat(id.find()).as(client::tail).isTrue();
        return id.group(1);
    }

    /** How many checkpoints of a job were "completed" or "restored". */
    int checkpoints(String job, String kind) throws IOException, InterruptedException {
        return get("/jobs/" + job + "/checkpoints").path("counts").path(kind).asInt();
    }

    int sourceParallelism(String job) throws IOException, InterruptedException {
        return get("/jobs/" + job).at("/vertices/0/parallelism").asInt();
    }

    /** Returns the savepoint's path. */
    String stopWithSavepoint(String job) throws IOException, InterruptedException {
        String body = JSON.writeValueAsString(Map.of("targetDirectory", directory.toUri()));
        JsonNode request = send(request("/jobs/" + job + "/stop").POST(HttpRequest.BodyPublishers.ofString(body)));
        String status =
                "/jobs/" + job + "/savepoints/" + request.path("request-id").asText();
        eventually(() -> assertThat(get(status).at("/status/id").asText()).isEqualTo("COMPLETED"));
        JsonNode outcome = get(status).path("operation");
        assertThat(outcome.has("location")).as(outcome::toString).isTrue();
        return outcome.path("location").asText();
    }

    /** Waits for an assertion to hold; if it never does, the failure shows what the processes logged. */
    void eventually(ThrowingRunnable assertion) {
        try {
            await().atMost(Duration.ofSeconds(90))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(250))
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .untilAsserted(assertion);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(processes().map(Jvm::tail).collect(Collectors.joining("\n-----\n")), e);
        }
    }

    @Override
    public void close() {
        processes().forEach(Jvm::close);
    }

    private Stream<Jvm> processes() {
        return Stream.concat(Stream.of(jobManager), taskManagers.stream());
    }

    private Jvm server(String mainClass) throws IOException {
        return new Jvm(directory, Jars.join(lib, Jars.flink(VERSION)), mainClass, "--configDir", directory.toString());
    }

    private JsonNode get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + Loopback.address(restPort) + path));
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return JSON.readTree(
                http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body());
    }
}
