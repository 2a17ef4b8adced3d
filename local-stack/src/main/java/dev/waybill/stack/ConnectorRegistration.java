package dev.waybill.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Validates connectors, creates or updates them, and waits until they stream. */
public final class ConnectorRegistration {
    private final String url;
    private final Duration limit;
    private final Consumer<String> progress;

    public ConnectorRegistration(String url, Duration limit, Consumer<String> progress) {
        this.url = url.strip().replaceAll("/+$", "");
        this.limit = limit;
        this.progress = progress;
    }

    /** The program behind scripts/register-connector.sh. */
    public static void main(String[] files) {
        try {
            List<ConnectorFile> connectors = files.length == 0
                    ? ConnectorFile.all()
                    : Stream.of(files).map(Path::of).map(ConnectorFile::read).toList();
            String url = System.getenv().getOrDefault("CONNECT_URL", "http://127.0.0.1:8083");
            if (!url.strip().matches("(?i)https?://\\S+")) {
                throw new StackException("CONNECT_URL must look like http://127.0.0.1:8083, but is '" + url + "'.");
            }
            String seconds =
                    System.getenv().getOrDefault("CONNECT_WAIT_SECONDS", "90").strip();
            if (!seconds.matches("\\d{1,6}")) {
                throw new StackException("CONNECT_WAIT_SECONDS must be a whole number, but is '" + seconds + "'.");
            }
            new ConnectorRegistration(url, Duration.ofSeconds(Long.parseLong(seconds)), System.out::println)
                    .register(connectors);
        } catch (StackException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(1);
        }
    }

    public void register(List<ConnectorFile> connectors) {
        if (!Http.get(url + "/connectors").ok()) {
            progress.accept("waiting for Kafka Connect at " + url);
            call("GET", "/connectors", "");
        }
        connectors.forEach(this::validate);
        connectors.forEach(this::submit);
        connectors.forEach(this::awaitStreaming);
    }

    private void validate(ConnectorFile connector) {
        String plugin = encode(requireNonNull(connector.config().get("connector.class")));
        JsonNode verdict = call(
                "PUT",
                "/connector-plugins/" + plugin + "/config/validate",
                Http.JSON.writeValueAsString(connector.config()));
        StringBuilder errors = new StringBuilder();
        for (JsonNode setting : verdict.path("configs")) {
            for (JsonNode error : setting.path("value").path("errors")) {
                errors.append("\n  ")
                        .append(setting.path("value").path("name").asString())
                        .append(": ")
                        .append(error.asString());
            }
        }
        if (!errors.isEmpty()) {
            throw new StackException("Kafka Connect refuses " + connector.name() + ":" + errors);
        }
    }

    private void submit(ConnectorFile connector) {
        String path = path(connector);
        Http.Answer live = Http.get(url + path + "/config");
        boolean failed = live.ok() && Http.get(url + path + "/status").body().contains("\"FAILED\"");
        if (live.ok() && live.json().equals(Http.JSON.valueToTree(connector.config()))) {
            progress.accept(connector.name() + " is up to date");
        } else {
            call("PUT", path + "/config", Http.JSON.writeValueAsString(connector.config()));
            progress.accept(connector.name() + (live.ok() ? " updated" : " created"));
        }
        if (failed) {
            call("POST", path + "/restart?includeTasks=true&onlyFailed=true", "");
            // Until the restart is under way, the status still shows the old failure.
            Wait.until(
                    Duration.ofSeconds(5),
                    () -> !Http.get(url + path + "/status").body().contains("\"FAILED\""));
        }
    }

    /** RUNNING proves little: a task can retry for ever in that state. Heartbeats move the offset of one that streams. */
    private void awaitStreaming(ConnectorFile connector) {
        Set<String> offsets = new HashSet<>();
        boolean streams = Wait.until(limit, () -> {
            Http.Answer offset = isRunning(connector) ? Http.get(url + path(connector) + "/offsets") : null;
            if (offset != null && offset.ok()) {
                offsets.add(offset.json().findValuesAsString("lsn").toString());
            }
            return offsets.size() >= 3;
        });
        if (!streams) {
            throw new StackException(connector.name() + " did not stream within " + limit.toSeconds()
                    + " s. Check heartbeat.interval.ms, the worker's offset.flush.interval.ms and its log. Status: "
                    + Http.get(url + path(connector) + "/status").body());
        }
        progress.accept(connector.name() + " is streaming");
    }

    private boolean isRunning(ConnectorFile connector) {
        Http.Answer answer = Http.get(url + path(connector) + "/status");
        if (!answer.ok()) {
            return false;
        }
        JsonNode task = answer.json().path("tasks").path(0);
        for (JsonNode part : List.of(answer.json().path("connector"), task)) {
            switch (part.path("state").asString("")) {
                case "FAILED" ->
                    throw new StackException(connector.name() + " failed:\n  "
                            + causes(part.path("trace").asString("")));
                case "PAUSED" ->
                    throw new StackException(connector.name() + " is paused. Resume it: curl -X PUT " + url
                            + path(connector) + "/resume");
                default -> {}
            }
        }
        return task.path("state").asString("").equals("RUNNING");
    }

    private static String causes(String trace) {
        return trace.lines().filter(line -> !line.startsWith("\t")).collect(Collectors.joining("\n  "));
    }

    /** Repeats the call while the worker is away, starting or rebalancing. */
    private JsonNode call(String method, String path, String body) {
        AtomicReference<Http.Answer> last = new AtomicReference<>();
        Wait.until(limit, () -> {
            Http.Answer answer = Http.send(method, url + path, body);
            last.set(answer);
            return !Set.of(0, 404, 409, 503).contains(answer.status());
        });
        Http.Answer answer = requireNonNull(last.get());
        if (answer.status() == 0) {
            throw new StackException("Kafka Connect did not answer at " + url + " within " + limit.toSeconds() + " s ("
                    + answer.body() + "). Start it, or set CONNECT_URL.");
        }
        if (!answer.ok()) {
            throw new StackException(method + " " + path + " got " + answer.status() + ": " + answer.body());
        }
        return answer.json();
    }

    private static String path(ConnectorFile connector) {
        return "/connectors/" + encode(connector.name());
    }

    private static String encode(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }
}
