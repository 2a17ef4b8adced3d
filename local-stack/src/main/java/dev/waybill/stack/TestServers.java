package dev.waybill.stack;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Servers that all tests in one JVM share. Each starts at first use, on a free port, and ends with the JVM. */
public final class TestServers {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final String PASSWORD = UUID.randomUUID().toString();
    private static final Home HOME = Home.temporary();
    private static final PostgresServer POSTGRES = newPostgres();
    private static final KafkaBroker KAFKA = new KafkaBroker(HOME, Ports.free())
            .with("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .with("allow.everyone.if.no.acl.found", "true");
    private static final ConnectWorker CONNECT =
            new ConnectWorker(HOME, Ports.free(), Ports.free(), KAFKA, Map.of("WAYBILL_TEST_PASSWORD", PASSWORD));

    private TestServers() {}

    /** A name that no other test in this JVM has, fit for a database, a topic or a slot. */
    public static String unique(String prefix) {
        return prefix + NAMES.incrementAndGet();
    }

    /** A cluster of the caller's own, not yet started. */
    public static PostgresServer newPostgres() {
        return new PostgresServer(HOME, unique("postgres"), Ports.free(), PASSWORD);
    }

    public static PostgresServer postgres() {
        return running(POSTGRES);
    }

    public static synchronized Database newDatabase() {
        return postgres().database(unique("db"));
    }

    public static KafkaBroker kafka() {
        return running(KAFKA);
    }

    public static ConnectWorker connect() {
        kafka();
        return running(CONNECT);
    }

    /** order-service's connector file, pointed at a test's database. */
    public static ConnectorFile connectorFor(Database database) {
        String name = database.name() + "-outbox";
        Map<String, String> config = new HashMap<>(ConnectorFile.read(Checkout.file("connectors/order-service.json"))
                .config());
        config.put("name", name);
        config.put("database.hostname", Ports.HOST);
        config.put("database.port", Integer.toString(database.server().port()));
        config.put("database.dbname", database.name());
        config.put("database.password", "${env:WAYBILL_TEST_PASSWORD}");
        config.put("topic.prefix", database.name());
        config.put("slot.name", "waybill_" + database.name());
        return new ConnectorFile(name, config);
    }

    /** Frees the cores and memory of the broker and the worker. They start again at their next use. */
    public static synchronized void rest() {
        CONNECT.stop();
        KAFKA.stop();
    }

    private static synchronized <P extends Part> P running(P part) {
        if (!part.isRunning()) {
            part.start();
        }
        return part;
    }
}
