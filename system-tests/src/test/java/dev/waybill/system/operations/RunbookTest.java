package dev.waybill.system.operations;

import static dev.waybill.system.relay.RelayRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.Fault;
import dev.waybill.internal.operations.Inspector;
import dev.waybill.internal.operations.Pipeline;
import dev.waybill.stack.Checkout;
import dev.waybill.stack.Database;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TestServers;
import dev.waybill.system.relay.RelayRig;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Causes each fault of the runbook, and checks that {@code status} names it. */
@Execution(ExecutionMode.CONCURRENT)
class RunbookTest {
    private static final Set<Fault> WARNINGS = Set.of(Fault.SLOT_FILLING, Fault.SLOT_ABANDONED, Fault.MANY_EARLY);

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "LONG_TRANSACTION")
    void statusNamesIt(Fault fault) throws Exception {
        try (RelayRig rig = switch (fault) {
                    case WAL_LEVEL -> new RelayRig(TestServers.newPostgres().with("wal_level", "replica"));
                    case SLOT_LOST, SLOT_FILLING ->
                        new RelayRig(TestServers.newPostgres().with("max_slot_wal_keep_size", "64MB"));
                    default -> new RelayRig();
                };
                TestConsumer consumer = new TestConsumer(rig, 2)) {
            Cli cli = new Cli(rig.database).withConnect();
            String cause = cause(fault, rig, consumer, cli);

            Cli.Run run = eventually()
                    .until(
                            () -> cli.run("status", "--json"),
                            status -> status.json()
                                    .path("problems")
                                    .valueStream()
                                    .anyMatch(problem -> problem.path("code")
                                                    .asString()
                                                    .equals(fault.code())
                                            && problem.path("detail").asString().contains(cause)));
            if (!WARNINGS.contains(fault)) {
                assertThat(run.exitCode()).isEqualTo(fault == Fault.DATABASE_UNREACHABLE ? 3 : 1);
            }
            assertThat(Files.readString(Checkout.file("docs/runbook.md"))).contains("\n### " + fault.code() + "\n");
        }
    }

    /** Returns what the problem's text must say. Where no relay is started, the application is down. */
    private static String cause(Fault fault, RelayRig rig, TestConsumer consumer, Cli cli) {
        Database database = rig.database;
        String createSlot = "select pg_create_logical_replication_slot('" + rig.slot() + "', 'pgoutput')";
        String writeSegment =
                "select pg_logical_emit_message(false, 'filler', 'x'); select pg_switch_wal(); checkpoint";
        switch (fault) {
            case NO_RELAY, LONG_TRANSACTION, WAL_LEVEL, CONNECTOR_MISSING -> {}
            case DATABASE_UNREACHABLE ->
                cli.environment.put(
                        "ORDERS_DB_URL",
                        "postgresql://nobody:wrong@" + Ports.HOST + ":"
                                + database.server().port() + "/" + database.name());
            case CONNECT_UNREACHABLE -> cli.environment.put("CONNECT_URL", "http://" + Ports.HOST + ":" + Ports.free());
            case KAFKA_UNREACHABLE -> cli.environment.put("KAFKA_BOOTSTRAP", Ports.HOST + ":" + Ports.free());
            case PUBLICATION -> database.execute("drop publication waybill");
            case SLOT_FOREIGN -> TestServers.newDatabase().execute(createSlot);
            case DELIVERY_LAGGING -> {
                database.execute(
                        "alter table waybill.outbox alter created_at set default now() - interval '2 minutes'");
                rig.outbox.publish("A");
            }
            case SLOT_LOST, SLOT_FILLING -> {
                database.execute(createSlot);
                IntStream.range(0, fault == Fault.SLOT_LOST ? 7 : 3).forEach(segment -> database.execute(writeSegment));
            }
            case SLOT_MISSING -> database.execute("update waybill.relay set mode = 'embedded'");
            case SLOT_ABANDONED -> {
                database.execute(createSlot);
                rig.start("polling");
            }
            case RELAY_FAILING -> {
                database.execute("revoke update on waybill.checkpoint from " + database.name());
                rig.start("polling");
                return "permission denied";
            }
            case CONNECTOR_FAILED -> {
                rig.connectorFile.config().put("transforms.route.table.field.event.payload", "absent");
                rig.register();
                eventually()
                        .until(() -> rig.outbox.publish("A") != null
                                && rig.connect("GET", "/status", "").body().contains("FAILED"));
                return "Unable to find payload field";
            }
            case CONNECTOR_PAUSED -> {
                rig.register();
                rig.connect("PUT", "/pause", "");
            }
            case CONNECTOR_UNSAFE -> {
                rig.connectorFile.config().put("errors.tolerance", "all");
                rig.register();
            }
            case PROBE_OVERDUE -> {
                // Idle after a burst is no alarm. A stall just after a quick event is one, though all is RUNNING.
                rig.running("connect").outbox.publishMany(100);
                rig.awaitRecovered();
                eventually()
                        .until(() ->
                                cli.run("status", "--json").json().path("problems").findValuesAsString("stage").stream()
                                        .allMatch("consumers"::equals));
                rig.connectorFile.config().put("table.include.list", "public.nothing");
                rig.register();
            }
            case CDC_UNVERIFIED -> {
                rig.fallback = false;
                rig.start("embedded");
            }
            case EVENTS_FAILED -> {
                rig.outbox.kafka().create(rig.outbox.topic(), 1, Map.of("max.message.bytes", "1000"));
                rig.outbox.publish("A", Outboxed.noise(5000));
                rig.start("polling");
            }
            case KAFKA_SETUP -> {
                rig.outbox.kafka().create(rig.outbox.topic().replace('.', '_'), 1, Map.of());
                rig.outbox.publish("A");
                rig.start("polling");
                return "collides";
            }
            case EVENTS_PARKED, CONSUMER_PAUSED, SEQUENCE_GAP, MANY_EARLY, CONSUMER_DOWN -> {
                IntStream.range(0, fault == Fault.EVENTS_PARKED ? 1 : 4).forEach(n -> rig.outbox.publish("A"));
                rig.start("polling");
                consumer.failing = fault == Fault.EVENTS_PARKED || fault == Fault.CONSUMER_PAUSED;
                consumer.consume(record -> consumer.failing || record.offset() > 1);
                rig.outbox.publish("B");
                return fault == Fault.SEQUENCE_GAP ? "lacks events 1 to 2" : consumer.name;
            }
        }
        return "";
    }

    @Test
    void aLongTransactionIsAWarning() throws SQLException {
        try (RelayRig rig = new RelayRig();
                Connection open = rig.database.dataSource().getConnection();
                Inspector inspector = new Inspector(new Pipeline(rig.db, null, null), Duration.ofSeconds(1))) {
            open.setAutoCommit(false);
            open.createStatement().execute("select 1");
            eventually()
                    .until(() -> inspector.inspect().problems().stream()
                            .anyMatch(problem -> problem.code().equals("long-transaction") && problem.warning()));
        }
    }
}
