package dev.waybill.system.relay;

import static dev.waybill.system.relay.RelayRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.embedded.DebeziumEngines;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.relay.Relay;
import dev.waybill.internal.relay.RelayObserver;
import dev.waybill.internal.relay.RelaySettings;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.stack.Database;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.Ports;
import dev.waybill.stack.PostgresBinaries;
import dev.waybill.stack.PostgresServer;
import dev.waybill.stack.Switchboard;
import dev.waybill.stack.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A standby that lags is promoted while the relay stays up, and reuses transaction IDs that the relay has seen. */
@Execution(ExecutionMode.CONCURRENT)
class FailoverTest {

    @ParameterizedTest
    @ValueSource(strings = {"polling", "embedded"})
    void everyEventOnTheNewPrimaryIsDelivered(String mode) throws IOException {
        org.junit.jupiter.api.Assumptions.assumeTrue(
                Files.exists(PostgresBinaries.directory().resolve("pg_basebackup")),
                "this PostgreSQL has no pg_basebackup");
        try (PostgresServer primary = TestServers.newPostgres();
                Switchboard line = new Switchboard(primary.port())) {
            primary.start();
            Database old = primary.database("shop");
            String url = "jdbc:postgresql://" + Ports.HOST + ":" + line.port() + "/shop";
            Db db = new Db(
                    new org.springframework.jdbc.datasource.DriverManagerDataSource(url, "shop", primary.password()));
            Migrations.apply(db);
            Outboxed before = new Outboxed(old);
            KafkaClients kafka = KafkaClients.of(before.kafka().settings());
            Connector engine = mode.equals("polling")
                    ? null
                    : new DebeziumEngines()
                            .create(
                                    url,
                                    "shop",
                                    primary.password(),
                                    Map.of(),
                                    new Sender(kafka, TopicSettings.DEFAULT));
            RelaySettings settings = new RelaySettings(
                    mode,
                    true,
                    Duration.ofSeconds(5),
                    Duration.ofMillis(200),
                    Duration.ofSeconds(5),
                    null,
                    false,
                    TopicSettings.DEFAULT);
            try (Relay relay = new Relay(db, kafka, settings, engine, RelayObserver.NONE);
                    PostgresServer standby = primary.standby(TestServers.unique("standby"), false)) {
                relay.start();
                before.publishMany(10);
                Database promoted = new Database(standby, "shop");
                eventually().until(() -> promoted.count("waybill.outbox") == 10);
                standby.stop();
                old.execute("do $$ begin for i in 1..500 loop perform waybill.publish('" + before.type()
                        + "', 'lost', 'Made', '{}'); commit; end loop; end $$");
                eventually().until(() -> old.count("waybill.event where state <> 'delivered'") == 0);
                long seen = Long.parseLong(old.value("select pg_snapshot_xmax(snapshot) from waybill.checkpoint"));
                primary.kill();
                standby.start();
                promoted.execute("select pg_promote()");

                Outboxed after = new Outboxed(promoted, before.kafka(), before.type());
                after.publishMany(10);
                assertThat(Long.parseLong(promoted.value("select max(tx::text::bigint) from waybill.outbox")))
                        .as("a reused transaction ID")
                        .isLessThan(seen);
                line.connectTo(standby.port());
                eventually()
                        .until(() -> after.missing().isEmpty()
                                && promoted.count("waybill.event where state <> 'delivered'") == 0);
                eventually()
                        .until(() -> promoted.value("select polling from waybill.relay")
                                .equals(mode.equals("polling") ? "t" : "f"));
            }
        }
    }
}
