package io.kafkasrc.cli.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.config.LocalFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry with Confluent's HTTP API.
 *
 * @param loginFile holds "user:password", or is null
 */
record SchemaRegistry(URI url, @Nullable Path loginFile) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int OK = 200;
    private static final int NOT_FOUND = 404;

    /** How Flink reads records of the schema {@code id}. If it cannot, {@code whyNot} is told. */
    Optional<Layout> layout(int id, Consumer<String> whyNot) {
        Optional<JsonNode> answer = get(id);
        if (answer.isEmpty()) {
            whyNot.accept("the registry has no schema " + id + ".");
            return Optional.empty();
        }
        if (!answer.get().path("schemaType").asText("AVRO").equals("AVRO")) {
            whyNot.accept("schema " + id + " is not Avro, and Flink reads only Avro through a registry.");
            return Optional.empty();
        }
        try {
            return Optional.of(AvroLayouts.of(answer.get().path("schema").asText(), url.toString()));
        } catch (IllegalArgumentException e) {
            whyNot.accept("Flink has no table for schema " + id + ", as " + e.getMessage());
            return Optional.empty();
        }
    }

    private Optional<JsonNode> get(int id) {
        String where = "The schema registry at " + url;
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(
                            URI.create(url.toString().replaceFirst("/$", "") + "/schemas/ids/" + id))
                    .timeout(TIMEOUT);
            if (loginFile != null) {
                byte[] login = LocalFiles.text("--schema-registry-login", loginFile)
                        .strip()
                        .getBytes(UTF_8);
                request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
            }
            HttpResponse<String> response = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .build()
                    .send(request.build(), HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != OK && response.statusCode() != NOT_FOUND) {
                throw new CommandException(where + " answered with status " + response.statusCode()
                        + ". Check --schema-registry and --schema-registry-login.");
            }
            return response.statusCode() == OK
                    ? Optional.of(new ObjectMapper().readTree(response.body()))
                    : Optional.empty();
        } catch (IOException e) {
            throw new CommandException(where + " could not be asked for schema " + id + " (" + e + ").", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("Interrupted.", e);
        }
    }
}
