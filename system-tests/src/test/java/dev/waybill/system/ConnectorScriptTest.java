package dev.waybill.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.stack.Checkout;
import dev.waybill.stack.Commands;
import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.Ports;
import dev.waybill.stack.PostgresServer;
import dev.waybill.stack.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@org.junit.jupiter.api.parallel.Isolated
class ConnectorScriptTest {
    @TempDir
    Path folder;

    private Commands.Result register(String json) throws IOException {
        Path file = Files.writeString(folder.resolve("my connector.json"), json);
        return Commands.run(
                List.of(Checkout.file("scripts/register-connector.sh").toString(), file.toString()),
                Map.of("CONNECT_URL", TestServers.connect().url() + "/"));
    }

    private static ConnectorFile connector(Database database) {
        Migrations.apply(new Db(database.dataSource()));
        return TestServers.connectorFor(database);
    }

    private void assertFails(String json, String cause) throws IOException {
        Commands.Result result = register(json);
        assertThat(result.output()).contains(cause);
        assertThat(result.exitCode()).isOne();
    }

    @AfterEach
    void removeConnectors() {
        String url = TestServers.connect().url() + "/connectors";
        Http.get(url).json().forEach(name -> Http.send("DELETE", url + "/" + name.asString(), ""));
    }

    @Test
    void itCreatesThenLeavesAloneThenUpdates() throws IOException {
        ConnectorFile connector = connector(TestServers.newDatabase());
        assertThat(register(connector.toJson()).output()).contains("created", "is streaming");
        assertThat(register("\uFEFF" + connector.toJson().replace("\",\"", "\",\r\n\""))
                        .output())
                .contains("up to date", "is streaming");
        connector.config().put("poll.interval.ms", "20");
        Commands.Result updated = register(connector.toJson());
        assertThat(updated.output()).contains("updated", "is streaming");
        assertThat(updated.exitCode()).isZero();
    }

    @Test
    void itNamesBadJsonABadSettingAndAWrongPassword() throws IOException {
        assertFails("{\n\"name\": }", "not valid JSON at line 2");
        ConnectorFile connector = connector(TestServers.newDatabase());
        connector.config().put("poll.interval.ms", "soon");
        assertFails(connector.toJson(), "poll.interval.ms");
        connector.config().put("poll.interval.ms", "10");
        connector.config().put("database.password", "wrong");
        assertFails(connector.toJson(), "password authentication failed");
    }

    @Test
    void withoutThePublicationTheTaskFailsAndNoSlotIsMade() throws IOException {
        Database unmigrated = TestServers.newDatabase();
        assertFails(TestServers.connectorFor(unmigrated).toJson(), "ublication");
        assertThat(unmigrated.count("pg_replication_slots where database = current_database()"))
                .isZero();
    }

    @Test
    void itNamesTheWalLevel() throws IOException {
        try (PostgresServer server = TestServers.newPostgres().with("wal_level", "replica")) {
            server.start();
            assertFails(connector(server.database("plain")).toJson(), "wal_level");
        }
    }

    @Test
    void itSaysWhenNoWorkerAnswers() {
        Commands.Result result = Commands.run(
                List.of(Checkout.file("scripts/register-connector.sh").toString()),
                Map.of("CONNECT_URL", "http://127.0.0.1:" + Ports.free(), "CONNECT_WAIT_SECONDS", "1"));
        assertThat(result.output()).contains("did not answer");
        assertThat(result.exitCode()).isOne();
    }
}
