package io.kafkasrc.broker;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The two calls of a schema registry's HTTP API that Avro writers and readers make: register a schema, and get one by
 * its id. It checks no compatibility. It needs Jackson on the class path, which Avro brings.
 */
public final class SchemaRegistryStandIn implements AutoCloseable {
    private static final Pattern GET_SCHEMA = Pattern.compile("GET /schemas/ids/(\\d{1,9})");
    private static final Pattern REGISTER = Pattern.compile("POST /subjects/[^/]+/versions");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final CopyOnWriteArrayList<String> schemas = new CopyOnWriteArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<String> logins = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    private SchemaRegistryStandIn() throws IOException {
        server = HttpServer.create(Loopback.socketAddress(0), 0);
        server.createContext("/", this::handle);
        server.start();
    }

    /** Starts one on a free port of loopback. */
    public static SchemaRegistryStandIn start() {
        try {
            return new SchemaRegistryStandIn();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url() {
        return "http://" + Loopback.address(server.getAddress().getPort());
    }

    /** Returns the schema's id. Ids count from 1, and equal texts share one whatever their subject. */
    public int register(String schema) {
        schemas.addIfAbsent(schema);
        return schemas.indexOf(schema) + 1;
    }

    /** The requests so far, each as its method and path. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    /** The {@code Authorization} headers so far. None is checked. */
    public List<String> logins() {
        return List.copyOf(logins);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        String request =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
        requests.add(request);
        logins.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
        Matcher get = GET_SCHEMA.matcher(request);
        if (get.matches()) {
            int id = Integer.parseInt(get.group(1));
            if (id >= 1 && id <= schemas.size()) {
                answer(exchange, 200, Map.of("schema", schemas.get(id - 1)));
            } else {
                answer(exchange, 404, Map.of("error_code", 40403, "message", "Schema " + id + " not found"));
            }
        } else if (REGISTER.matcher(request).matches()) {
            String schema =
                    JSON.readTree(exchange.getRequestBody()).path("schema").asText();
            answer(exchange, 200, Map.of("id", register(schema)));
        } else {
            answer(exchange, 404, Map.of("error_code", 404, "message", "HTTP 404 Not Found"));
        }
    }

    private static void answer(HttpExchange exchange, int status, Map<String, ?> body) throws IOException {
        try (exchange) {
            byte[] bytes = JSON.writeValueAsBytes(body);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
