package dev.waybill.internal.relay;

import dev.waybill.internal.delivery.Checkpoint;
import dev.waybill.internal.delivery.Checkpoint.Batch;
import dev.waybill.internal.delivery.Holds;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.kafka.Sender.Refusal;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.StoredEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/**
 * The polling relay: sends what is visible in a new snapshot and not in the checkpoint, by position, a page at a time.
 * It holds no connection while it talks to Kafka. For one thread.
 */
final class Poller {
    private static final Duration HOLD_CHECK = Duration.ofMillis(200);

    /** The snapshots are subqueries so that they are parsed once, not for each row. */
    private static final String PAGE = StoredEvent.page("select " + StoredEvent.COLUMNS + """
            from waybill.outbox o
            where o.position > ? and o.position <= ?
              and pg_visible_in_snapshot(o.tx, (select ?::pg_snapshot))
              and not pg_visible_in_snapshot(o.tx, (select ?::pg_snapshot))
              and not (? and exists (select from waybill.hold h
                                     where h.aggregate_id = o.aggregate_id and h.aggregate_type = o.aggregate_type
                                       and h.source = o.source and h.next_sequence <= o.sequence))
            order by o.position""");

    private final Db db;
    private final Checkpoint checkpoint;
    private final Holds holds;
    private final Sender sender;
    private final RelayObserver observer;
    private long nextHoldCheck = System.nanoTime();

    Poller(Db db, UUID owner, Sender sender, RelayObserver observer) {
        this.db = db;
        this.checkpoint = new Checkpoint(db, owner);
        this.holds = new Holds(db, owner);
        this.sender = sender;
        this.observer = observer;
    }

    /** Sends one batch, or as much of it as {@code wanted} allows. Returns whether there was any work. */
    boolean poll(BooleanSupplier wanted) throws InterruptedException {
        Optional<Batch> batch = checkpoint.openBatch();
        boolean worked = batch.isPresent();
        while (batch.isPresent() && wanted.getAsBoolean()) {
            batch = sendPage(batch.get());
        }
        if (System.nanoTime() - nextHoldCheck >= 0) {
            boolean drained = checkpoint.adoptIfRestored() || drainHolds();
            nextHoldCheck = System.nanoTime() + (drained ? 0 : HOLD_CHECK.toNanos());
            worked |= drained;
        }
        return worked;
    }

    /** Returns what is left of the batch. */
    private Optional<Batch> sendPage(Batch batch) throws InterruptedException {
        List<StoredEvent> page = db.call(sql -> sql.list(
                PAGE, StoredEvent::read, batch.after(), batch.last(), batch.later(), batch.earlier(), batch.holds()));
        Map<AggregateKey, Refusal<StoredEvent>> refusals = send(page);
        Optional<Batch> ours = refusals.isEmpty()
                ? Optional.of(batch)
                : holds.place(batch.token(), refusals)
                        .map(token ->
                                new Batch(token, batch.earlier(), batch.later(), batch.after(), batch.last(), true));
        long reached = page.isEmpty() ? batch.last() : page.get(page.size() - 1).position();
        if (reached < batch.last()) {
            return ours.flatMap(rest -> checkpoint.saveProgress(rest, reached));
        }
        ours.ifPresent(done -> checkpoint.promote(done.token()));
        return Optional.empty();
    }

    private boolean drainHolds() throws InterruptedException {
        Optional<Holds.Due> due = holds.due();
        if (due.isPresent()) {
            holds.advance(due.get(), send(due.get().events()));
        }
        return due.isPresent();
    }

    private Map<AggregateKey, Refusal<StoredEvent>> send(List<StoredEvent> events) throws InterruptedException {
        if (events.isEmpty()) {
            return Map.of();
        }
        long started = System.nanoTime();
        Map<AggregateKey, Refusal<StoredEvent>> refusals = sender.send(events);
        observer.sent(events.size(), Duration.ofNanos(System.nanoTime() - started));
        return refusals;
    }
}
