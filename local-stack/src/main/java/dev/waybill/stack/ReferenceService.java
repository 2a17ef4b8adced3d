package dev.waybill.stack;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** order-service or inventory-service, run from its jar. */
public final class ReferenceService extends Part {
    private final Database database;
    private final Map<String, String> environment = new HashMap<>();

    ReferenceService(Home home, String name, int port, Database database, KafkaBroker kafka, ConnectWorker connect) {
        super(home, name, port);
        this.database = database;
        environment.put("SERVER_PORT", Integer.toString(port));
        environment.put("SPRING_DATASOURCE_URL", database.jdbcUrl());
        environment.put("SPRING_DATASOURCE_USERNAME", database.name());
        environment.put("SPRING_DATASOURCE_PASSWORD", database.server().password());
        environment.put("SPRING_KAFKA_BOOTSTRAPSERVERS", kafka.bootstrap());
        environment.put("WAYBILL_CONNECT_URL", connect.url());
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
        if (!server.isReady()) {
            throw new StackException(name() + " needs its database. Run: scripts/dev start " + server.name());
        }
        server.database(database.name());
        return java(
                "512m",
                "-jar",
                Checkout.built(name() + "/target/" + name() + ".jar").toString());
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
