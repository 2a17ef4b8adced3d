package dev.waybill.system.relay;

import static dev.waybill.system.relay.RelayRig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.stack.Outboxed;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the supervisor makes of a connector that does not simply run. */
@Execution(ExecutionMode.CONCURRENT)
class ConnectorStatesTest {
    @AutoClose
    private final RelayRig rig = new RelayRig();

    private void assertPollingDelivers() {
        rig.outbox.publishMany(5);
        eventually()
                .until(() -> rig.operations.status().undelivered() == 0
                        && rig.operations.status().activeRelay().equals("polling"));
        assertThat(rig.outbox.missing()).isEmpty();
        assertThat(rig.operations.status().healthy()).isFalse();
    }

    @Test
    void aMissingConnectorAndAFailedTaskAreNamedAndTheTaskIsRestarted() {
        rig.start("connect");
        rig.awaitProblem("connector-missing", rig.connectorFile.name());
        assertPollingDelivers();

        rig.connectorFile.config().put("transforms.route.table.field.event.payload", "absent");
        rig.register();
        rig.awaitProblem("connector-failed", "Unable to find payload field absent");
        assertPollingDelivers();
        eventually().until(() -> rig.log().stream().anyMatch(line -> line.startsWith("restart-connector")));

        rig.connectorFile.config().remove("transforms.route.table.field.event.payload");
        rig.register();
        rig.awaitRecovered();
    }

    @Test
    void aConnectorThatRunsAndMovesNothingIsFoundByTheProbe() {
        rig.connectorFile.config().put("table.include.list", "public.nothing");
        rig.register();
        rig.start("connect");
        rig.awaitProblem("probe-overdue", "the connector is RUNNING");
        assertPollingDelivers();
    }

    @ParameterizedTest
    @CsvSource({"/pause,PAUSED", "/stop,STOPPED"})
    void aConnectorThatAnOperatorHaltedIsLeftAlone(String action, String state) {
        rig.running("connect");
        int before = rig.log().size();
        rig.connect("PUT", action, "");
        rig.awaitProblem("connector-paused", "An operator has");
        assertPollingDelivers();
        // Longer than the probe's timeout, after which any other silent connector is repaired.
        eventually()
                .during(Duration.ofSeconds(11))
                .until(() -> rig.connect("GET", "/status", "").body().contains(state));
        assertThat(rig.log().subList(before, rig.log().size())).allMatch(line -> line.startsWith("handover polling"));

        rig.connect("PUT", "/resume", "");
        rig.awaitRecovered();
    }

    @Test
    void aConnectorThatMayDropRecordsIsNotTrusted() {
        rig.connectorFile.config().put("errors.tolerance", "all");
        rig.register();
        rig.start("connect");
        rig.awaitProblem("connector-unsafe", "errors.tolerance=all");
        assertPollingDelivers();
    }

    @Test
    void cdcGoesOnWithoutASupervisorAndTheNextOneSendsNoDuplicates() {
        rig.running("connect");
        rig.stop();
        UUID unsupervised = rig.outbox.publish("A");
        eventually().until(() -> rig.outbox.missing().isEmpty());
        rig.awaitProblem("no-relay", "lease");

        rig.running("connect");
        assertThat(rig.outbox.sent()).containsOnlyOnce(unsupervised);
    }

    @Test
    @SuppressWarnings("unchecked")
    void theEmbeddedSlotNeverPassesAnEventWhoseAcknowledgementIsLateOrFails() {
        CompletableFuture<RecordMetadata> late = new CompletableFuture<>();
        AtomicBoolean withheld = new AtomicBoolean();
        rig.embeddedProducers = () -> {
            Producer<byte[], byte[]> real = rig.kafka.newProducer();
            return (Producer<byte[], byte[]>) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Producer.class},
                    (proxy, method, arguments) -> method.getName().equals("send")
                                    && Arrays.equals(
                                            ((ProducerRecord<byte[], byte[]>) arguments[0]).key(),
                                            "late".getBytes(UTF_8))
                                    && !withheld.getAndSet(true)
                            ? late
                            : method.invoke(real, arguments));
        };
        rig.running("embedded").stop();
        rig.fallback = false;
        rig.start("embedded");
        rig.database.execute(
                "select waybill.publish(?, key, 'Made', '{}') from unnest('{late,prompt}'::text[]) key",
                rig.outbox.type());
        String committed = rig.database.value("select pg_current_wal_lsn()");
        eventually().until(() -> rig.outbox.firstCopies().containsKey("prompt"));
        assertThat(withheld).isTrue();

        // The sender gives up and throws, the engine is restarted, and CDC alone sends the event again.
        eventually().until(() -> {
            boolean passed = rig.database.count(
                            "pg_replication_slots where slot_name = ? and confirmed_flush_lsn >= ?::pg_lsn",
                            rig.slot(),
                            committed)
                    == 1;
            assertThat(!passed || rig.outbox.firstCopies().containsKey("late")).isTrue();
            return passed;
        });
        assertThat(rig.log())
                .anyMatch(line -> line.startsWith("restart-connector") && line.contains("has not acknowledged"));
    }

    @Test
    void ourOwnStopIsNotTakenForAnOperatorsWhenAFailoverUndoesItsRecord() {
        rig.outbox.kafka().create(rig.outbox.topic(), 1, Map.of("max.message.bytes", "10000"));
        rig.start("embedded");
        rig.outbox.publish("A", Outboxed.noise(50_000));
        eventually().until(() -> rig.log().stream().anyMatch(line -> line.startsWith("stop-connector")));
        rig.database.execute("update waybill.relay set stopped_connector = false");

        rig.outbox.kafka().set(rig.outbox.topic(), "max.message.bytes", "1000000");
        rig.awaitRecovered();
    }
}
