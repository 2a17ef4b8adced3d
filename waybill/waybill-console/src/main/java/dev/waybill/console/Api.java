package dev.waybill.console;

import dev.waybill.internal.operations.Doctor;
import dev.waybill.internal.operations.Events;
import dev.waybill.internal.operations.Monitor;
import dev.waybill.internal.operations.Pipeline;
import dev.waybill.internal.operations.Trace;
import dev.waybill.internal.wire.Wire;
import dev.waybill.operations.InboxOperations;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.operations.Selection;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The routes below {@code /waybill/api}. */
final class Api {
    private static final int LIST = 200;
    private static final Map<String, String> DONE = Map.of("result", "accepted");
    private static final Set<String> SEARCH =
            new TreeSet<>(Set.of("id", "aggregateType", "aggregateId", "type", "state", "before", "limit"));

    private interface Action {
        Object answer(Matcher path, HttpServletRequest request) throws IOException;
    }

    private record Route(String method, Pattern path, Action action) {}

    private record Detail(Events.Summary event, Events.Content content, List<Trace.Step> timeline) {}

    private final List<Route> routes = new ArrayList<>();
    private final Events events;
    private final Trace trace;

    Api(Pipeline pipeline, Monitor monitor, OutboxOperations outbox, InboxOperations inbox) {
        events = new Events(pipeline.db());
        trace = new Trace(pipeline, List.of(), Duration.ofSeconds(3));
        route("GET /session", (path, request) -> ConsoleSecurity.session(request));
        route(
                "GET /status",
                (path, request) -> monitor.latest()
                        .orElseThrow(() -> new IllegalStateException("There is no recent look at the pipeline yet.")));
        route("GET /history", (path, request) -> Map.of("points", monitor.history()));
        route("GET /handovers", (path, request) -> Map.of("handovers", events.log("handover", 20)));
        route("GET /doctor", (path, request) -> Map.of("findings", Doctor.examine(pipeline, Map.of(), List.of())));
        route("GET /log", (path, request) -> Map.of("log", events.log(null, LIST)));
        route("GET /events", (path, request) -> events.search(query(request)));
        route("GET /events/*", (path, request) -> detail(id(path.group(1))));
        route(
                "POST /events/*/replay",
                (path, request) -> Map.of(
                        "replayed", outbox.replay(Selection.ids(id(path.group(1))), ConsoleSecurity.userName())));
        route("GET /failed", (path, request) -> Map.of("failed", outbox.failed(LIST)));
        change("POST /failed/*/retry", (path, actor) -> outbox.retry(id(path.group(1)), actor));
        change("POST /failed/*/discard", (path, actor) -> outbox.discard(id(path.group(1)), actor));
        route("POST /failed/*/correct", (path, request) -> {
            outbox.retry(id(path.group(1)), body(request), ConsoleSecurity.userName());
            return DONE;
        });
        route("GET /parked", (path, request) -> Map.of("parked", inbox.parked(LIST), "gaps", inbox.gaps(LIST)));
        change("POST /parked/*/*/retry", (path, actor) -> inbox.retry(path.group(1), id(path.group(2)), actor));
        change("POST /parked/*/*/skip", (path, actor) -> inbox.skip(path.group(1), id(path.group(2)), actor));
        change("POST /parked/*/*/skip-gap", (path, actor) -> inbox.skipGap(path.group(1), id(path.group(2)), actor));
        change("POST /recover", (path, actor) -> outbox.recover(actor));
    }

    private void route(String signature, Action action) {
        String[] parts = signature.split(" ", 2);
        routes.add(new Route(parts[0], Pattern.compile(parts[1].replace("*", "([^/]+)") + "/?"), action));
    }

    private void change(String signature, BiConsumer<Matcher, String> change) {
        route(signature, (path, request) -> {
            change.accept(path, ConsoleSecurity.userName());
            return DONE;
        });
    }

    Object handle(String path, HttpServletRequest request) throws IOException {
        for (Route route : routes) {
            Matcher matcher = route.path().matcher(path);
            if (matcher.matches()) {
                if (!route.method().equals(request.getMethod().replace("HEAD", "GET"))) {
                    throw new ResponseStatusException(HttpStatus.METHOD_NOT_ALLOWED, "Use " + route.method() + ".");
                }
                return route.action().answer(matcher, request);
            }
        }
        throw new ResponseStatusException(HttpStatus.NOT_FOUND, "The API has no such route.");
    }

    private Detail detail(UUID id) {
        Supplier<RuntimeException> unknown =
                () -> new ResponseStatusException(HttpStatus.NOT_FOUND, "Event " + id + " is not in this outbox.");
        Events.Content content = events.content(id).orElseThrow(unknown);
        Trace.Timeline timeline =
                trace.follow(id.toString()).stream().findFirst().orElseThrow(unknown);
        return new Detail(Optional.ofNullable(timeline.event()).orElseThrow(unknown), content, timeline.steps());
    }

    private static Events.Query query(HttpServletRequest request) {
        for (String name : request.getParameterMap().keySet()) {
            if (!SEARCH.contains(name)) {
                throw new IllegalArgumentException(
                        name + " is not a parameter. Use " + String.join(", ", SEARCH) + ".");
            }
        }
        Function<String, Optional<String>> text =
                name -> Optional.ofNullable(request.getParameter(name)).filter(value -> !value.isBlank());
        Function<String, Optional<Long>> number =
                name -> text.apply(name).map(String::strip).map(value -> {
                    if (!value.matches("\\d{1,18}")) {
                        throw new IllegalArgumentException(name + " must be a whole number.");
                    }
                    return Long.valueOf(value);
                });
        return new Events.Query(
                text.apply("id").map(Api::id).orElse(null),
                text.apply("aggregateType").map(String::strip).orElse(null),
                text.apply("aggregateId").orElse(null),
                text.apply("type").map(String::strip).orElse(null),
                text.apply("state").map(Events::state).orElse(null),
                number.apply("before").orElse(null),
                (int) Math.min(Integer.MAX_VALUE, number.apply("limit").orElse(50L)));
    }

    private static UUID id(String text) {
        return Events.id(text).orElseThrow(() -> new IllegalArgumentException("id must be a UUID."));
    }

    private static byte[] body(HttpServletRequest request) throws IOException {
        byte[] body = request.getInputStream().readNBytes(Wire.MAX_EVENT_BYTES + 1);
        if (body.length > Wire.MAX_EVENT_BYTES) {
            throw new ResponseStatusException(
                    HttpStatus.CONTENT_TOO_LARGE, "A payload may have at most " + Wire.MAX_EVENT_BYTES + " bytes.");
        } else if (body.length == 0) {
            throw new IllegalArgumentException("Send the corrected payload as the body.");
        }
        return body;
    }
}
