package dev.waybill.system.operations;

import static dev.waybill.system.relay.RelayRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.stack.Checkout;
import dev.waybill.stack.Commands;
import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.ConnectorRegistration;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import dev.waybill.system.relay.RelayRig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

@Execution(ExecutionMode.CONCURRENT)
class CliTest {
    @AutoClose
    private final RelayRig rig = new RelayRig();

    private final Outboxed outbox = rig.outbox;
    private final Cli cli = new Cli(rig.database);

    @TempDir
    Path folder;

    private void deliverAndStop() {
        rig.start("polling");
        eventually().until(() -> rig.operations.status().undelivered() == 0);
        rig.stop();
    }

    private void deleteRecordsBefore(long offset) {
        outbox.kafka()
                .admin(admin -> admin.deleteRecords(
                                Map.of(new TopicPartition(outbox.topic(), 0), RecordsToDelete.beforeOffset(offset)))
                        .all());
    }

    private static List<UUID> ids(JsonNode named) {
        return named.path("events").findValuesAsString("id").stream()
                .map(UUID::fromString)
                .toList();
    }

    @Test
    void auditFindsExactlyTheDeletedRecordsAndRepairBringsThemBack() {
        outbox.kafka().create(outbox.topic(), 1, Map.of());
        outbox.publishMany(50);
        deliverAndStop();
        assertThat(cli.run("audit").exitCode()).isZero();
        List<UUID> deleted = outbox.sent().subList(0, 7);
        deleteRecordsBefore(7);
        UUID inFlight = outbox.publish("later");

        Cli.Run found = cli.run("audit", "--json", "--since", "1H");
        assertThat(found.exitCode()).isOne();
        assertThat(ids(found.json().path("missing"))).isEqualTo(deleted);
        assertThat(found.json().path("inFlight").asInt()).isOne();
        assertThat(cli.run("audit", "--repair").exitCode()).as("not confirmed").isEqualTo(2);
        assertThat(outbox.missing()).hasSize(8);

        cli.typed = "Y\r\n";
        assertThat(cli.run("audit", "--repair").out()).contains("Resent 7 events");
        assertThat(outbox.missing()).containsExactly(inFlight);
        Cli.Run after = cli.run("audit", "--json");
        assertThat(after.exitCode()).isZero();
        assertThat(ids(after.json().path("outOfOrder"))).isEqualTo(deleted);
    }

    @Test
    void auditTellsExpiredAlteredAndUnappliedEventsApart() {
        outbox.kafka().create(outbox.topic(), 1, Map.of());
        rig.database.execute("alter table waybill.outbox alter created_at set default now() - interval '8 days'");
        outbox.publish("expired");
        rig.database.execute("alter table waybill.outbox alter created_at set default clock_timestamp()");
        UUID altered = outbox.publish("altered");
        UUID unapplied = outbox.publish("unapplied");
        deliverAndStop();
        try (TestConsumer consumer = new TestConsumer(rig, 10)) {
            consumer.consume(record -> record.offset() < 2);
        }
        deleteRecordsBefore(1);
        rig.database.execute(
                "set session_replication_role = replica; update waybill.outbox set payload = 'other' where id = ?",
                altered);

        JsonNode report = cli.run("audit", "--json").json();
        assertThat(report.path("expired").asInt()).isOne();
        assertThat(ids(report.path("missing"))).isEmpty();
        assertThat(ids(report.path("altered"))).containsExactly(altered);
        assertThat(ids(report.path("unapplied"))).containsExactly(unapplied);
    }

    @Test
    void anEventCanBeFoundTracedRetriedAndReplayed() {
        UUID id = outbox.publish("A\033[2J");
        outbox.publishMany(30);
        assertThat(cli.run("events", "--state", "Pending", "--limit", 1000, "--json")
                        .json()
                        .path("events"))
                .hasSize(31);
        deliverAndStop();
        JsonNode page = cli.run("events", "--type", "made", "--json").json();
        assertThat(cli.run("events", "--before", page.path("next").asLong(), "--json")
                        .json()
                        .path("events"))
                .hasSize(11);
        assertThat(cli.run("events", "--id", id.toString().toUpperCase(Locale.ROOT))
                        .out())
                .contains("delivered", "Payload")
                .doesNotContain("\033");

        try (TestConsumer consumer = new TestConsumer(rig, 10)) {
            consumer.failing = true;
            consumer.consume(record -> TopicTool.header(record, "id").equals(id.toString()));
            assertThat(cli.run("trace", id).out())
                    .containsSubsequence(
                            "written", "delivered", "partition", "offset", "parked", "the handler is broken");
            assertThat(cli.run("parked").out()).contains(id.toString(), "failed");
            consumer.failing = false;
            assertThat(cli.run("parked", "retry", id, "--yes", "--actor", "ann").exitCode())
                    .isZero();
            eventually()
                    .until(() -> cli.run("trace", "A\033[2J", "--json")
                            .json()
                            .findValuesAsString("step")
                            .contains("applied"));
        }
        assertThat(cli.run("replay", "--id", id, "--since", "2020-01-01 00:00:00+00", "-y")
                        .out())
                .contains("Replayed 1");
        assertThat(outbox.sent()).filteredOn(id::equals).hasSize(2);
        assertThat(rig.database.count("waybill.audit_log where actor = 'ann' and action = 'retry-parked'"))
                .isOne();
        assertThat(cli.run("trace", "unknown").exitCode()).isOne();
    }

    @Test
    void failedEventsCanBeCorrectedAndDiscarded() throws IOException {
        outbox.kafka().create(outbox.topic(), 1, Map.of("max.message.bytes", "2000"));
        UUID corrected = outbox.publish("A", Outboxed.noise(5000));
        UUID discarded = outbox.publish("B", Outboxed.noise(5000));
        rig.start("polling");
        eventually()
                .until(() -> cli.run("failed", "--json").json().path("failed").size() == 2);
        assertThat(cli.run("events", "--state", "failed", "--json").json().path("events"))
                .hasSize(2);

        assertThat(cli.run(
                                "failed",
                                "retry",
                                corrected,
                                "--payload",
                                Files.writeString(folder.resolve("p"), "small"),
                                "--yes")
                        .exitCode())
                .isZero();
        assertThat(cli.run("failed", "discard", discarded, "--yes").err()).contains("will never reach its consumers");
        eventually().until(() -> cli.run("status").exitCode() == 0);
        assertThat(outbox.missing()).isEmpty();
        assertThat(cli.run("audit").exitCode())
                .as("an amendment is no alteration")
                .isZero();
    }

    @Test
    void recoverRepairsADroppedSlotWhileTheApplicationIsDown() {
        rig.running("connect").halt();
        rig.database.execute("select pg_drop_replication_slot(?)", rig.slot());
        outbox.publishMany(10);
        rig.connect("PUT", "/resume", "");

        Cli.Run run = cli.withConnect().run("recover", "--yes");
        assertThat(run.out() + run.err()).contains("CDC delivers again");
        assertThat(outbox.missing()).isEmpty();
        UUID byCdcAlone = outbox.publish("A");
        eventually().until(() -> outbox.sent().contains(byCdcAlone));
    }

    @Test
    void doctorNamesWhatIsWrongWithItsRemedy() throws IOException {
        try (RelayRig own = new RelayRig(
                TestServers.newPostgres().with("max_slot_wal_keep_size", "-1").with("max_replication_slots", "1"))) {
            Cli doctor = new Cli(own.database).withConnect();
            own.running("connect");
            Path file = Files.writeString(folder.resolve("connector.json"), own.connectorFile.toJson());
            Supplier<List<String>> troubles = () -> doctor.run("doctor", "--json", "--file", file)
                    .json()
                    .path("findings")
                    .valueStream()
                    .filter(finding -> !finding.path("level").asString().equals("OK"))
                    .map(finding -> finding.path("check").asString() + ": "
                            + finding.path("detail").asString() + " "
                            + finding.path("remedy").asString())
                    .toList();
            eventually()
                    .untilAsserted(() -> assertThat(troubles.get())
                            .map(line -> line.substring(0, line.indexOf(':')))
                            .containsExactly("free-slots", "wal-cap", "topic-replication", "topic-min-isr"));
            assertThat(doctor.run("doctor").exitCode()).as("only warnings").isZero();

            own.connectorFile
                    .config()
                    .putAll(Map.of(
                            "errors.tolerance",
                            "all",
                            "heartbeat.interval.ms",
                            "0",
                            "database.password",
                            own.database.server().password()));
            own.register();
            own.database.execute(
                    "alter publication waybill drop table waybill.heartbeat; revoke usage on schema waybill from waybill_cdc; alter role "
                            + own.database.name() + " noreplication");
            own.outbox.kafka().set(own.outbox.topic(), "max.message.bytes", "5000");
            new TestConsumer(own, 1).close();
            eventually()
                    .untilAsserted(() -> assertThat(String.join("\n", troubles.get()))
                            .contains(
                                    "alter system set max_slot_wal_keep_size",
                                    "add table waybill.heartbeat",
                                    "can drop events: errors.tolerance=all",
                                    "errors.tolerance is all, not none",
                                    "Heartbeats are off",
                                    "password:",
                                    "grant usage on schema waybill to waybill_cdc",
                                    "alter role " + own.database.name() + " replication",
                                    "max.message.bytes=1048588",
                                    "inbox-retention:"));
            assertThat(doctor.run("doctor").exitCode()).isOne();
        }
    }

    @Test
    void theSchemaAndTheConnectorThatItPrintsWork() throws IOException {
        Database own = TestServers.newDatabase();
        Cli other = new Cli(own);
        assertThat(other.run("status").err()).contains("no schema waybill");
        own.execute("drop schema waybill");

        try (Connection dba = own.server().connect(own.name())) {
            dba.createStatement()
                    .execute(other.run("schema", "--grant-to", own.name()).out());
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        ConnectorFile connector = ConnectorFile.read(Files.writeString(
                folder.resolve("c.json"),
                other.run("connector", "--password-variable", "WAYBILL_TEST_PASSWORD")
                        .out()));
        new ConnectorRegistration(TestServers.connect().url(), Duration.ofSeconds(90), line -> {})
                .register(List.of(connector));
        Outboxed asApplication = new Outboxed(own);
        new Db(own.dataSource()).execute("select waybill.publish(?, 'A', 'Made', '{}')", asApplication.type());

        eventually().until(() -> asApplication.sent().size() == 1);
        Http.send("DELETE", TestServers.connect().url() + "/connectors/" + connector.name(), "");
    }

    @Test
    void wrongUsageAndAnUnreachableDatabaseHaveTheirExitCodes() {
        assertThat(cli.run().exitCode()).isEqualTo(2);
        assertThat(cli.run("status", "--bd=" + cli.environment.get("ORDERS_DB_URL"))
                        .exitCode())
                .isEqualTo(2);
        assertThat(cli.run("replay", "--yes").err()).contains("Choose events");
        assertThat(cli.run("audit", "--since", "2026-03-01 09:30").err()).contains("ambiguous");
        assertThat(cli.run("events", "--limit", 0, "--json")
                        .json()
                        .path("error")
                        .asString())
                .contains("--limit");

        Cli.Run down =
                cli.run("status", "--json", "--db", "postgresql://u:p@" + Ports.HOST + ":" + Ports.free() + "/x");
        assertThat(down.exitCode()).isEqualTo(3);
        assertThat(down.json().path("kafkaReachable").asBoolean()).isTrue();
    }

    @Test
    void theJarRunsFromAnyFolder() {
        Commands.Result help = Commands.run(
                List.of(Checkout.file("scripts/waybill").toString(), "parked", "skip-gap", "--help"), Map.of());
        assertThat(help.output()).contains("--json", "--yes", "Exit codes");
    }
}
