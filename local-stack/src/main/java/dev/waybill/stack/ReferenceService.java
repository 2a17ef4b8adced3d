package dev.waybill.stack;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** order-service or inventory-service, run from its jar. */
public final class ReferenceService extends Part {
    private final String service;
    private final Database database;
    private final Map<String, String> environment = new HashMap<>();
    private boolean prepared;

    ReferenceService(Home home, String name, int port, Database database, KafkaBroker kafka, ConnectWorker connect) {
        this(home, name, name, port, database, kafka.bootstrap(), connect.url());
    }

    /** One of several instances of a service. */
    public ReferenceService(
            Home home, String name, String service, int port, Database database, String bootstrap, String connectUrl) {
        super(home, name, port);
        this.service = service;
        this.database = database;
        environment.put("SERVER_PORT", Integer.toString(port));
        environment.put("SPRING_DATASOURCE_URL", database.jdbcUrl());
        environment.put("SPRING_DATASOURCE_USERNAME", database.name());
        environment.put("SPRING_DATASOURCE_PASSWORD", database.server().password());
        environment.put("SPRING_KAFKA_BOOTSTRAPSERVERS", bootstrap);
        environment.put("WAYBILL_CONNECT_URL", connectUrl);
    }

    /** An environment variable, for the next start. */
    public ReferenceService with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    public String url() {
        return "http://" + Ports.HOST + ":" + port();
    }

    public Database database() {
        return database;
    }

    @Override
    List<String> prepare() {
        PostgresServer server = database.server();
        // At its first start only: a later one may follow a failover to another server.
        if (prepared) {
            return command();
        } else if (!server.isReady()) {
            throw new StackException(name() + " needs its database. Run: scripts/dev start " + server.name());
        }
        server.database(database.name());
        prepared = true;
        return command();
    }

    private List<String> command() {
        return java(
                "512m",
                "-jar",
                Checkout.built(service + "/target/" + service + ".jar").toString());
    }

    @Override
    Map<String, String> environment() {
        return environment;
    }

    @Override
    public boolean isReady() {
        return Http.get(url() + "/actuator/health/readiness").ok();
    }
}
