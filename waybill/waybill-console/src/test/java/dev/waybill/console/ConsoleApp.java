package dev.waybill.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import dev.waybill.InboxListener;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TestServers;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A web application with the console, Boot's default security, and one listener that always fails. */
final class ConsoleApp implements AutoCloseable {
    final Database database = TestServers.newDatabase();
    final Outboxed outbox = new Outboxed(database);
    final String url;
    private final ConfigurableApplicationContext context;

    @EventType(name = "Made", aggregate = "doomed")
    record Made(@AggregateId String id) {}

    @EnableAutoConfiguration
    @RestController
    static class Application {
        @GetMapping("/own")
        String own() {
            return "own";
        }

        @InboxListener(value = "${spring.application.name}", noRetryFor = IllegalStateException.class)
        void on(Made event) {
            throw new IllegalStateException("<img src=x id=injected>");
        }
    }

    ConsoleApp(String... settings) {
        context = new SpringApplicationBuilder(Application.class)
                .registerShutdownHook(false)
                .properties(new HashMap<String, Object>(database.springSettings()))
                .properties(
                        "server.port=0",
                        "server.address=" + Ports.HOST,
                        "spring.main.banner-mode=off",
                        "spring.application.name=" + database.name(),
                        "spring.kafka.bootstrap-servers=" + TestServers.kafka().bootstrap(),
                        "waybill.monitoring.interval=200ms",
                        "spring.security.user.password=app")
                .properties(settings)
                .run();
        url = "http://" + Ports.HOST + ":" + context.getEnvironment().getProperty("local.server.port");
    }

    Http.Answer as(String login, String method, String path, String... headers) {
        return Http.send(
                method,
                url + path,
                "",
                Stream.concat(
                                Stream.of(
                                        "Authorization",
                                        "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))),
                                Stream.of(headers))
                        .toArray(String[]::new));
    }

    /** As a script would do it: with the cookies and the headers of the session. */
    Http.Answer post(String login, String path) {
        Http.Answer session = as(login, "GET", "/waybill/api/session");
        List<String> headers = new ArrayList<>(List.of(
                "Cookie",
                session.headers().allValues("Set-Cookie").stream()
                        .map(cookie -> cookie.replaceFirst(";.*", ""))
                        .collect(Collectors.joining("; "))));
        session.json().path("headers").forEachEntry((name, value) -> headers.addAll(List.of(name, value.asString())));
        return as(login, "POST", path, headers.toArray(String[]::new));
    }

    @Override
    public void close() {
        context.close();
    }
}
