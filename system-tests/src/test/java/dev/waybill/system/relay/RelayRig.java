package dev.waybill.system.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.embedded.DebeziumEngines;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.kafka.Topics;
import dev.waybill.internal.operations.JdbcOutboxOperations;
import dev.waybill.internal.operations.Replay;
import dev.waybill.internal.relay.Relay;
import dev.waybill.internal.relay.RelayObserver;
import dev.waybill.internal.relay.RelaySettings;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.internal.wire.Json;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.PostgresServer;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.awaitility.core.ConditionFactory;

/** A database with a relay in any mode, and short timeouts. */
public final class RelayRig implements AutoCloseable {
    public final Database database;
    public final Db db;
    public final Outboxed outbox;
    public final OutboxOperations operations;
    public final ConnectorFile connectorFile;
    final KafkaClients kafka = KafkaClients.of(TopicTool.of(TestServers.kafka()).settings());
    Supplier<Producer<byte[], byte[]>> embeddedProducers = kafka::newProducer;
    public boolean fallback = true;

    private final HikariDataSource pool = new HikariDataSource();
    private final boolean ownServer;
    private boolean registered;
    private Relay relay;
    private String mode = "";

    public RelayRig() {
        this(TestServers.newDatabase(), false);
    }

    /** For faults that would reach every database of a cluster. */
    public RelayRig(PostgresServer server) {
        this(started(server).database(TestServers.unique("db")), true);
    }

    private RelayRig(Database database, boolean ownServer) {
        this.database = database;
        this.ownServer = ownServer;
        pool.setDataSource(database.dataSource());
        pool.setMaximumPoolSize(4);
        pool.setMinimumIdle(0);
        db = new Db(pool);
        Migrations.apply(db);
        outbox = new Outboxed(database);
        operations = new JdbcOutboxOperations(db, new Replay(db, kafka, TopicSettings.DEFAULT));
        connectorFile = TestServers.connectorFor(database);
    }

    private static PostgresServer started(PostgresServer server) {
        server.start();
        return server;
    }

    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(250))
                .pollInSameThread();
    }

    public Http.Answer connect(String method, String path, String body) {
        String url = TestServers.connect().url() + "/connectors/" + connectorFile.name() + path;
        return eventually().pollDelay(Duration.ZERO).until(() -> Http.send(method, url, body), Http.Answer::ok);
    }

    public void register() {
        registered = true;
        connect("PUT", "/config", Json.MAPPER.writeValueAsString(connectorFile.config()));
    }

    public void start(String newMode) {
        mode = newMode;
        Connector connector = switch (mode) {
            case "connect" -> new ConnectApi(TestServers.connect().url(), connectorFile.name());
            case "embedded" ->
                new DebeziumEngines()
                        .create(
                                database.jdbcUrl(),
                                PostgresServer.CDC_USER,
                                database.server().password(),
                                Map.of(),
                                new Sender(embeddedProducers, new Topics(kafka, TopicSettings.DEFAULT)));
            default -> null;
        };
        RelaySettings settings = new RelaySettings(
                mode,
                fallback,
                Duration.ofSeconds(10),
                Duration.ofMillis(100),
                Duration.ofSeconds(5),
                Duration.ofDays(7),
                false,
                TopicSettings.DEFAULT);
        relay = new Relay(db, kafka, settings, connector, RelayObserver.NONE);
        relay.start();
    }

    /** Starts the relay, and returns when the mode's own path alone has delivered an event. */
    public RelayRig running(String newMode) {
        if (newMode.equals("connect") && !registered) {
            register();
        }
        start(newMode);
        awaitRecovered();
        return this;
    }

    public void stop() {
        if (relay != null) {
            relay.close();
            relay = null;
        }
    }

    public String slot() {
        return "waybill_" + database.name() + (mode.equals("embedded") ? "_embedded" : "");
    }

    /** Stops the relay and Debezium, and returns when the slot is free. */
    public void halt() {
        stop();
        if (mode.equals("connect")) {
            connect("PUT", "/stop", "");
            eventually().until(() -> connect("GET", "/status", "").body().contains("STOPPED"));
        }
        eventually().until(() -> database.count("pg_replication_slots where slot_name = ? and active", slot()) == 0);
    }

    void resumeConnector() {
        if (mode.equals("connect")) {
            connect("PUT", "/resume", "");
        }
    }

    public void awaitProblem(String code, String cause) {
        eventually()
                .untilAsserted(() -> assertThat(operations.status().problems())
                        .anyMatch(problem ->
                                problem.code().equals(code) && (problem.detail() + problem.remedy()).contains(cause)));
    }

    /** The mode's own path delivers, the checkpoint follows it, and Kafka has every event. */
    public void awaitRecovered() {
        Callable<Boolean> sound = () -> {
            DeliveryStatus status = operations.status();
            return status.activeRelay().equals(mode) && status.healthy() && status.undelivered() == 0;
        };
        eventually().until(sound);
        outbox.publish("witness");
        eventually().until(sound);
        assertThat(outbox.missing()).isEmpty();
    }

    public List<String> log() {
        return database.column("select concat_ws(' ', action, subject, detail) from waybill.audit_log order by id");
    }

    @Override
    public void close() {
        System.out.println(database.name() + " " + mode + ": " + String.join("\n  ", log()));
        stop();
        if (registered) {
            Http.send("DELETE", TestServers.connect().url() + "/connectors/" + connectorFile.name(), "");
        }
        pool.close();
        if (ownServer) {
            database.server().kill();
        }
    }
}
