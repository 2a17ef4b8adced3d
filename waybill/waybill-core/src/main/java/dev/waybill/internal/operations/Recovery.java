package dev.waybill.internal.operations;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.cdc.Slot;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.relay.Relay;
import dev.waybill.internal.relay.RelayObserver;
import dev.waybill.internal.relay.RelaySettings;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The slot repair, by hand. It is the supervisor's own repair, with this process as the relay if no other is. */
public record Recovery(Pipeline pipeline) {

    /** What {@link #run} would do. */
    public List<String> preview() {
        RelayRow row = pipeline.db().call(RelayRow::read);
        if (!row.usesCdc(pipeline)) {
            throw new IllegalArgumentException(
                    "The relay's mode is polling, which has no slot to repair. For a slot left from CDC, use --drop-abandoned.");
        }
        Slot slot = new Slot(pipeline.db(), row.slotName(null));
        Slot.State state = slot.observe("waybill").state();
        return List.of(
                "The slot " + slot.name() + " is " + state.name().toLowerCase(Locale.ROOT)
                        + (state == Slot.State.LOST ? ", and will be dropped." : "."),
                (row.leased() ? "The running relay" : "This process")
                        + " will send by polling whatever CDC may have skipped, so consumers may see duplicates.",
                "If CDC is broken, the connector is stopped, the slot is created or advanced, and the connector's offsets are reset.");
    }

    /**
     * Returns when CDC is back.
     *
     * @throws IllegalStateException if CDC is not back within the limit
     */
    public DeliveryStatus run(String actor, Duration limit, Consumer<String> progress) throws InterruptedException {
        Db db = pipeline.db();
        RelayRow row = db.call(RelayRow::read);
        ConnectApi connect = row.usesConnect(pipeline) ? pipeline.connect() : null;
        if (!row.leased() && row.usesConnect(pipeline) && connect == null) {
            throw new IllegalArgumentException(
                    "No relay runs, so this needs Kafka Connect. Give its address with --connect or CONNECT_URL.");
        }
        // It neither creates topics nor removes events, since it does not know the application's settings for them.
        RelaySettings settings = new RelaySettings(
                requireNonNullElse(row.mode(), "connect"),
                true,
                Duration.ofSeconds(10),
                Duration.ofMillis(200),
                Duration.ofSeconds(10),
                null,
                false,
                new TopicSettings(false, 1, (short) -1));
        try (Relay standIn = new Relay(db, pipeline.requireKafka(), settings, connect, RelayObserver.NONE)) {
            JdbcOutboxOperations.wantRecovery(db, actor);
            Slot slot = new Slot(db, row.slotName(null));
            if (slot.observe("waybill").state() == Slot.State.LOST) {
                // The application's role may lack the right.
                db.execute(
                        "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = ? and not active",
                        slot.name());
            }
            if (!row.leased()) {
                standIn.start();
            }
            // Only the application can run the embedded engine. Without it, sending what is pending is all that can be
            // done.
            boolean pollingOnly = !row.leased() && connect == null;
            long deadline = System.nanoTime() + limit.toNanos();
            while (true) {
                Thread.sleep(500);
                DeliveryStatus status = db.call(DeliveryReport::read);
                boolean back = pollingOnly
                        ? status.undelivered() == 0
                        : db.call(sql -> sql.test("select not recovery_wanted and not polling from waybill.relay"));
                if (back && status.healthy()) {
                    return status;
                } else if (System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException(
                            "CDC is not back after " + limit.toSeconds() + " s. " + waitingFor(status));
                }
                progress.accept(status.undelivered() + " undelivered. " + waitingFor(status));
            }
        }
    }

    private static String waitingFor(DeliveryStatus status) {
        return status.problems().stream()
                .filter(problem -> !problem.warning())
                .map(Problem::detail)
                .findFirst()
                .orElse("Waiting for a probe, and for the transactions that were open at the break.");
    }
}
