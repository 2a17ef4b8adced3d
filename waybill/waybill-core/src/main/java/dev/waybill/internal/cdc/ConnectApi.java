package dev.waybill.internal.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.Causes;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.wire.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One connector, through Kafka Connect's REST API. */
public final class ConnectApi implements Connector {
    private static final Duration QUICK = Duration.ofSeconds(3);
    private static final Duration SLOW = Duration.ofSeconds(15);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(QUICK)
            .build();
    private final List<URI> workers;
    private final String name;
    private volatile int worker;
    private volatile ConnectorSettings settings = new ConnectorSettings(Map.of());

    /** @param urls one worker's, or several with commas between them; each may hold user:password@ for HTTP Basic */
    public ConnectApi(String urls, String name) {
        this.workers = Stream.of(urls.split(",", -1)).map(ConnectApi::parse).toList();
        this.name = name;
    }

    private static URI parse(String url) {
        try {
            URI uri = new URI(url.strip().replaceAll("/+$", ""));
            if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
                return uri;
            }
        } catch (java.net.URISyntaxException e) {
            // Its message would repeat the URL, and with it any password.
        }
        throw new SetupException(
                "The URL of Kafka Connect is not valid.",
                "Write it as http://host:8083, with commas between several workers.");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Observation observe() {
        try {
            HttpResponse<String> config = call("GET", path() + "/config", QUICK);
            if (config.statusCode() == 404) {
                return new Observation(State.MISSING, "Kafka Connect has no connector named " + name + ".", settings);
            }
            Map<String, String> values = new HashMap<>();
            json(config).forEachEntry((setting, value) -> values.put(setting, value.asString("")));
            settings = new ConnectorSettings(values);
            HttpResponse<String> status = call("GET", path() + "/status", QUICK);
            return status.statusCode() == 404 ? new Observation(State.STARTING, "", settings) : interpret(json(status));
        } catch (IllegalStateException | JacksonException e) {
            return new Observation(State.UNREACHABLE, Causes.oneLine(String.valueOf(e.getMessage())), settings);
        }
    }

    private Observation interpret(JsonNode status) {
        JsonNode connector = status.path("connector");
        JsonNode task = status.path("tasks").path(0);
        String connectorState = connector.path("state").asString("");
        State state = switch (connectorState) {
            case "PAUSED", "STOPPED", "FAILED" -> State.valueOf(connectorState);
            default ->
                switch (task.path("state").asString("")) {
                    case "FAILED" -> State.FAILED;
                    case "RUNNING" -> State.RUNNING;
                    default -> State.STARTING;
                };
        };
        String error = (connectorState.equals("FAILED") ? connector : task)
                .path("trace")
                .asString("")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                .reduce(
                        "",
                        (outer, inner) -> outer.isEmpty() || inner.startsWith("Caused by: ")
                                ? inner.replaceFirst("^Caused by: ", "")
                                : outer);
        return new Observation(
                state,
                Causes.oneLine(withoutSecrets(error)),
                settings,
                connectorState,
                task.path("state").asString("NONE"));
    }

    private String withoutSecrets(String text) {
        String password = settings.values().getOrDefault("database.password", "");
        return password.isEmpty() ? text : text.replace(password, "***");
    }

    /** Debezium's version on the worker. */
    public Optional<String> debeziumVersion() {
        return json(call("GET", "/connector-plugins", QUICK))
                .valueStream()
                .filter(plugin -> plugin.path("class").asString("").endsWith(".PostgresConnector"))
                .map(plugin -> plugin.path("version").asString(""))
                .findFirst();
    }

    @Override
    public void restart() {
        json(call("POST", path() + "/restart?includeTasks=true", SLOW));
    }

    @Override
    public void stop() {
        json(call("PUT", path() + "/stop", SLOW));
    }

    @Override
    public void resumeFromSlot() {
        json(call("DELETE", path() + "/offsets", SLOW));
        json(call("PUT", path() + "/resume", SLOW));
    }

    private String path() {
        return "/connectors/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** Tries each worker once, starting with the last that answered. */
    private HttpResponse<String> call(String method, String path, Duration timeout) {
        String failure = "";
        for (int tried = 0; tried < workers.size(); tried++) {
            int chosen = worker;
            URI uri = workers.get(chosen);
            String base = uri.toString().replace(uri.getRawUserInfo() + "@", "");
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                    .timeout(timeout)
                    .method(method, HttpRequest.BodyPublishers.noBody());
            if (uri.getUserInfo() != null) {
                request.header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(uri.getUserInfo().getBytes(UTF_8)));
            }
            try {
                return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            } catch (IOException e) {
                failure = "Kafka Connect does not answer at " + base + " ("
                        + e.getClass().getSimpleName() + ").";
                worker = (chosen + 1) % workers.size();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while calling Kafka Connect", e);
            }
        }
        throw new IllegalStateException(failure);
    }

    private JsonNode json(HttpResponse<String> response) {
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException(
                    "Kafka Connect answered " + response.statusCode() + ": " + withoutSecrets(response.body()));
        }
        return Json.MAPPER.readTree(response.body());
    }

    /** The name of a connector that reads a database of this name. */
    public Optional<String> nameFor(String database) {
        try {
            return json(call("GET", "/connectors?expand=info", QUICK))
                    .propertyStream()
                    .filter(connector -> connector
                            .getValue()
                            .at("/info/config/database.dbname")
                            .asString("")
                            .equals(database))
                    .map(Map.Entry::getKey)
                    .sorted()
                    .findFirst();
        } catch (IllegalStateException | JacksonException unreachable) {
            return Optional.empty();
        }
    }
}
