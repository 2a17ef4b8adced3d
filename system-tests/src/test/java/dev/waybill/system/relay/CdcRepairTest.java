package dev.waybill.system.relay;

import static dev.waybill.system.relay.RelayRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.operations.EventState;
import dev.waybill.stack.PostgresServer;
import dev.waybill.stack.TestServers;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that lose events on plain Debezium. */
@Execution(ExecutionMode.CONCURRENT)
class CdcRepairTest {

    private static void advance(RelayRig rig) {
        rig.database.execute("select pg_replication_slot_advance(?, pg_current_wal_lsn())", rig.slot());
    }

    @ParameterizedTest
    @CsvSource({"connect,advanced", "embedded,advanced", "connect,recreated", "embedded,recreated"})
    void eventsThatTheSlotSkippedAreDelivered(String mode, String fault) {
        try (RelayRig rig = new RelayRig().running(mode)) {
            rig.halt();
            rig.outbox.publishMany(10);
            if (fault.equals("advanced")) {
                advance(rig);
            } else {
                rig.database.execute("select pg_drop_replication_slot(?)", rig.slot());
                rig.database.execute("select pg_create_logical_replication_slot(?, 'pgoutput')", rig.slot());
            }
            assertThat(rig.outbox.missing()).hasSize(10);
            rig.resumeConnector();
            rig.running(mode);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"connect", "embedded"})
    void aSlotThatIsDroppedUnderARunningRelayComesBack(String mode) {
        try (RelayRig rig = new RelayRig().running(mode)) {
            int before = rig.log().size();
            eventually().ignoreExceptions().untilAsserted(() -> rig.database.execute("""
                    select pg_terminate_backend(active_pid, 5000) from pg_replication_slots where slot_name = ?;
                    select pg_drop_replication_slot(?)""", rig.slot(), rig.slot()));
            rig.outbox.publishMany(10);
            rig.awaitRecovered();

            assertThat(rig.log().subList(before, rig.log().size()))
                    .anyMatch(line -> line.startsWith("handover polling"))
                    .last()
                    .asString()
                    .startsWith("handover cdc");
            assertThat(rig.database.count(
                            "pg_replication_slots s where slot_name = ? and coalesce(to_jsonb(s) ->> 'failover', 'true') = 'true'",
                            rig.slot()))
                    .isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"connect,true", "embedded,true", "embedded,false"})
    void aSlotThatTheWalCapInvalidatedIsReplacedOrTheCommandIsNamed(String mode, boolean mayManageSlots) {
        try (RelayRig rig =
                new RelayRig(TestServers.newPostgres().with("max_slot_wal_keep_size", "32MB")).running(mode)) {
            rig.halt();
            rig.outbox.publishMany(10);
            eventually().until(() -> {
                rig.database.execute(
                        "select pg_logical_emit_message(false, 'filler', 'x'); select pg_switch_wal(); checkpoint");
                return rig.database.count("pg_replication_slots where wal_status = 'lost'") == 1;
            });
            if (!mayManageSlots) {
                rig.database.execute("alter role " + rig.database.name() + " noreplication");
            }
            rig.resumeConnector();
            rig.start(mode);
            if (!mayManageSlots) {
                rig.awaitProblem("slot-lost", "select pg_drop_replication_slot('" + rig.slot() + "');");
                eventually().until(() -> rig.outbox.missing().isEmpty());
                rig.database.execute("select pg_drop_replication_slot(?)", rig.slot());
            }
            rig.awaitRecovered();
            assertThat(rig.log()).anyMatch(line -> line.contains("is lost"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void offsetsThatAreDeletedOrBeyondTheWalLoseNothingAndResendNoHistory(boolean deleted) {
        try (RelayRig rig = new RelayRig()) {
            rig.running("connect");
            UUID old = rig.outbox.publish("old");
            rig.awaitRecovered();
            rig.halt();
            rig.outbox.publishMany(10);
            if (deleted) {
                rig.connect("DELETE", "/offsets", "");
            } else {
                String offsets = rig.connect("GET", "/offsets", "").body();
                String ahead = offsets.replaceAll("(\"lsn\\w*\"):\\d{5,}", "$1:900000000000");
                assertThat(ahead).isNotEqualTo(offsets);
                rig.connect("PATCH", "/offsets", ahead);
            }
            rig.resumeConnector();
            rig.running("connect");

            assertThat(rig.outbox.sent()).containsOnlyOnce(old);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"connect", "embedded"})
    void anOutboxThatLeftThePublicationForAMomentLosesNothing(String mode) {
        try (RelayRig rig = new RelayRig().running(mode)) {
            rig.database.execute("""
                    do $$ begin
                        alter publication waybill drop table waybill.outbox; commit;
                        perform waybill.publish('%s', 'unseen', 'Made', '{}'); commit;
                        alter publication waybill add table waybill.outbox;
                    end $$""".formatted(rig.outbox.type()));
            rig.awaitRecovered();

            rig.database.execute("alter publication waybill drop table waybill.outbox");
            rig.awaitProblem("publication", "alter publication \"waybill\" set table");
            rig.outbox.publishMany(5);
            eventually().until(() -> rig.outbox.missing().isEmpty());
            rig.database.execute("alter publication waybill add table waybill.outbox");
            rig.awaitRecovered();
        }
    }

    @Test
    void aCommitThatWaitsForAStandbyWhileTheSlotPassesItIsDelivered() throws Exception {
        PostgresServer server = TestServers.newPostgres()
                .with("synchronous_standby_names", "absent")
                .with("synchronous_commit", "local");
        try (RelayRig rig = new RelayRig(server).running("embedded")) {
            rig.halt();
            Thread writer = new Thread(() -> rig.database.execute(
                    "set synchronous_commit = on; select waybill.publish(?, 'waiting', 'Made', '{}')",
                    rig.outbox.type()));
            writer.start();
            eventually().until(() -> rig.database.count("pg_stat_activity where wait_event = 'SyncRep'") == 1);
            advance(rig);
            String oldStream = rig.database.value("select stream from waybill.checkpoint");
            rig.start("embedded");
            eventually().until(() -> rig.database.count("waybill.checkpoint where stream <> ?", oldStream) == 1);
            // Polling now takes a snapshot after the barrier, in which the waiting commit is still invisible.
            UUID later = rig.outbox.publish("later");
            eventually().until(() -> rig.operations.state(later).orElseThrow() == EventState.DELIVERED);
            assertThat(rig.outbox.firstCopies()).doesNotContainKey("waiting");
            assertThat(rig.database.count("waybill.checkpoint where pg_snapshot_xmin(snapshot) > barrier"))
                    .isZero();

            rig.database.execute("select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'SyncRep'");
            writer.join();
            rig.awaitRecovered();
            assertThat(rig.outbox.firstCopies()).containsKey("waiting");
        }
    }

    @Test
    void withFallbackOffSkippedEventsStayPendingUntilAnOperatorRecovers() {
        try (RelayRig rig = new RelayRig().running("embedded")) {
            rig.halt();
            UUID skipped = rig.outbox.publish("A");
            advance(rig);
            rig.fallback = false;
            rig.start("embedded");
            UUID later = rig.outbox.publish("B");
            eventually().until(() -> rig.outbox.sent().contains(later));
            rig.awaitProblem("cdc-unverified", "fallback is false");
            assertThat(rig.outbox.missing()).containsExactly(skipped);
            assertThat(rig.operations.state(skipped)).contains(EventState.PENDING);

            rig.operations.recover("ann");
            rig.awaitRecovered();
        }
    }

    @Test
    void aLargeBacklogIsDrainedByPollingAndCdcDoesNotSendItAgain() {
        try (RelayRig rig = new RelayRig().running("embedded")) {
            rig.stop();
            rig.database.execute(
                    "select count(waybill.publish(?, n::text, 'Made', '{}')) from generate_series(1, 55000) n",
                    rig.outbox.type());
            rig.running("embedded");

            assertThat(rig.log()).anyMatch(line -> line.startsWith("stop-connector"));
            assertThat(rig.outbox.sent().size()).isLessThan(110_000);
        }
    }
}
