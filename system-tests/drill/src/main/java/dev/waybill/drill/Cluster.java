package dev.waybill.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.stack.ConnectWorker;
import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.ConnectorRegistration;
import dev.waybill.stack.Home;
import dev.waybill.stack.Http;
import dev.waybill.stack.KafkaBroker;
import dev.waybill.stack.Part;
import dev.waybill.stack.Ports;
import dev.waybill.stack.ReferenceService;
import dev.waybill.stack.TopicTool;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two instances of each service, three brokers and, in connect mode, two workers. */
final class Cluster implements AutoCloseable {
    static final String PASSWORD = UUID.randomUUID().toString();
    static final String ORDER_TOPIC = "outbox.event.order";
    static final String INVENTORY_TOPIC = "outbox.event.inventory";

    final Home home = Home.temporary();
    final String mode;
    final List<KafkaBroker> brokers = KafkaBroker.cluster(home);
    final List<ConnectWorker> workers = new ArrayList<>();
    final Side orders = new Side(home, "order-service", "orders");
    final Side inventory = new Side(home, "inventory-service", "inventory");
    final List<Side> sides = List.of(orders, inventory);
    final TopicTool kafka;

    /** Timeouts are shorter than the defaults, so that a drill fits in more faults. */
    Cluster(String mode, boolean repair) {
        this.mode = mode;
        String bootstrap = brokers.stream().map(KafkaBroker::bootstrap).collect(Collectors.joining(","));
        kafka = new TopicTool(Map.of("bootstrap.servers", bootstrap));
        brokers.forEach(
                broker -> broker.with("broker.session.timeout.ms", "4000").with("broker.heartbeat.interval.ms", "500"));
        Map<String, String> secrets = new HashMap<>();
        for (Side side : sides) {
            String prefix = "WAYBILL_" + side.database.name().toUpperCase(Locale.ROOT);
            secrets.putAll(Map.of(
                    prefix + "_DB_HOST",
                    Ports.HOST,
                    prefix + "_DB_PORT",
                    Integer.toString(side.line.port()),
                    prefix + "_CDC_PASSWORD",
                    PASSWORD));
        }
        for (int n = 1; n <= 2 && mode.equals("connect"); n++) {
            workers.add(new ConnectWorker(home, "connect-" + n, Ports.free(), Ports.free(), bootstrap, secrets));
        }
        String urls = workers.stream().map(ConnectWorker::url).collect(Collectors.joining(","));
        for (Side side : sides) {
            for (int n = 1; n <= 2; n++) {
                side.instances.add(new ReferenceService(
                                home,
                                side.service + "-" + n,
                                side.service,
                                Ports.free(),
                                side.database,
                                bootstrap,
                                urls)
                        .with(
                                "SPRING_DATASOURCE_URL",
                                "jdbc:postgresql://" + Ports.HOST + ":" + side.line.port() + "/" + side.database.name())
                        .with("SPRING_APPLICATION_JSON", """
                                {"waybill.relay.mode": "%s", "waybill.relay.fallback": %s, "waybill.relay.lease": "4s", "waybill.relay.probe-timeout": "5s",
                                 "waybill.monitoring.interval": "10s", "spring.datasource.hikari.connection-timeout": 2000,
                                 "spring.kafka.consumer.properties.session.timeout.ms": 6000, "spring.kafka.consumer.heartbeat-interval": "1s"}""".formatted(mode, repair)));
            }
        }
    }

    void start() {
        startAll(Stream.concat(sides.stream().map(side -> side.database.server()), brokers.stream()));
        kafka.create(ORDER_TOPIC, 3, Map.of());
        kafka.create(INVENTORY_TOPIC, 3, Map.of());
        startAll(Stream.concat(workers.stream(), sides.stream().flatMap(side -> side.instances.stream())));
        if (!workers.isEmpty()) {
            new ConnectorRegistration(workers.get(0).url(), Duration.ofMinutes(3), line -> {})
                    .register(ConnectorFile.all());
        }
    }

    private static void startAll(Stream<? extends Part> parts) {
        List<? extends Part> all = parts.toList();
        all.forEach(Part::launch);
        all.forEach(Part::awaitReady);
    }

    /** Calls whichever worker answers, until one agrees. */
    Http.Answer connector(Side side, String method, String path) {
        AtomicReference<Http.Answer> answer = new AtomicReference<>();
        Injection.require(
                "Connect agrees to " + method + " " + path,
                () -> workers.stream().anyMatch(worker -> {
                    answer.set(Http.send(method, worker.url() + "/connectors/" + side.service + "-outbox" + path, ""));
                    return requireNonNull(answer.get()).ok();
                }));
        return requireNonNull(answer.get());
    }

    @Override
    public void close() throws IOException {
        sides.forEach(side -> side.instances.forEach(Part::kill));
        Stream.concat(workers.stream(), brokers.stream()).forEach(Part::kill);
        for (Side side : sides) {
            side.database.server().kill();
            side.line.close();
        }
    }
}
