package dev.waybill.internal.operations;

import dev.waybill.internal.jdbc.AuditLog;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.Wire;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.EventState;
import dev.waybill.operations.FailedEvent;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.operations.Selection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The operations change only the database. The relay, wherever it runs, acts on what it finds there. */
public record JdbcOutboxOperations(Db db, Replay replay) implements OutboxOperations {
    private static final String FAILED = """
            waybill.hold h join waybill.outbox o
                on o.aggregate_id = h.aggregate_id and o.aggregate_type = h.aggregate_type and o.source = h.source
               and o.sequence = h.next_sequence and h.last_error is not null
            """;

    @Override
    public DeliveryStatus status() {
        return db.call(DeliveryReport::read);
    }

    @Override
    public Optional<EventState> state(UUID eventId) {
        return db.call(sql -> sql.first(
                "select upper(state) from waybill.event where id = ?",
                row -> EventState.valueOf(row.getString(1)),
                eventId));
    }

    @Override
    public List<FailedEvent> failed(int limit) {
        return db.call(sql -> sql.list(
                """
                select o.id, o.aggregate_type, o.aggregate_id, o.sequence, o.event_type, o.topic, octet_length(o.payload),
                       h.attempts, h.last_error, h.failed_at,
                       (select a.last_sequence - o.sequence from waybill.aggregate a
                        where a.aggregate_id = o.aggregate_id and a.aggregate_type = o.aggregate_type and a.source = o.source)
                from\s""" + FAILED + "order by h.failed_at, o.position limit ?",
                row -> new FailedEvent(
                        row.getObject(1, UUID.class),
                        row.getString(2),
                        row.getString(3),
                        row.getLong(4),
                        row.getString(5),
                        row.getString(6),
                        row.getInt(7),
                        row.getInt(8),
                        row.getString(9),
                        Sql.instant(row, "failed_at"),
                        row.getLong(11)),
                limit));
    }

    @Override
    public void retry(UUID eventId, String actor) {
        db.transaction(sql -> wantRetry(sql, eventId, actor, "retry", ""));
    }

    @Override
    public void retry(UUID eventId, byte[] correctedPayload, String actor) {
        db.transaction(sql -> {
            wantRetry(sql, eventId, actor, "correct", "A payload of " + correctedPayload.length + " bytes.");
            long bytes = correctedPayload.length
                    + sql.number(
                            "select octet_length(aggregate_id) + coalesce(waybill.header_bytes(headers), 0) from waybill.outbox where id = ?",
                            eventId);
            if (bytes > Wire.MAX_EVENT_BYTES) {
                throw new IllegalArgumentException("With this payload the event would have " + bytes
                        + " bytes; the limit is " + Wire.MAX_EVENT_BYTES + ".");
            }
            return amend(sql, eventId, correctedPayload);
        });
    }

    @Override
    public void discard(UUID eventId, String actor) {
        db.transaction(sql -> {
            wantRetry(sql, eventId, actor, "discard", "");
            return amend(sql, eventId, null);
        });
    }

    private static int wantRetry(Sql sql, UUID eventId, String actor, String action, String detail) {
        int found = sql.execute("""
                update waybill.hold h set retry_wanted = true from waybill.outbox o
                where o.id = ? and o.aggregate_id = h.aggregate_id and o.aggregate_type = h.aggregate_type and o.source = h.source
                  and o.sequence = h.next_sequence and h.last_error is not null""", eventId);
        if (found == 0) {
            String state = sql.first("select state from waybill.event where id = ?", row -> row.getString(1), eventId)
                    .orElse("not in the outbox");
            throw new IllegalArgumentException(
                    "Event " + eventId + " is " + state + ", and only a failed event can be retried or discarded.");
        }
        return AuditLog.add(sql, actor, action, eventId, detail);
    }

    private static int amend(Sql sql, UUID eventId, byte @Nullable [] payload) {
        return sql.execute(
                "insert into waybill.amendment values (?, ?::bytea) on conflict (event_id) do update set payload = excluded.payload",
                eventId,
                payload);
    }

    @Override
    public long replay(Selection selection, String actor) {
        return replay.run(selection, actor, sent -> {});
    }

    @Override
    public void recover(String actor) {
        wantRecovery(db, actor);
    }

    static void wantRecovery(Db db, String actor) {
        db.transaction(sql -> {
            sql.execute("update waybill.relay set recovery_wanted = true");
            return AuditLog.add(sql, actor, "recover", "cdc", "");
        });
    }

    @Override
    public List<String> dropAbandonedSlots(String actor) {
        List<String> slots = db.call(DeliveryReport::abandonedSlots);
        for (String slot : slots) {
            db.transaction(sql -> {
                if (sql.test("select active from pg_replication_slots where slot_name = ?", slot)) {
                    throw new IllegalArgumentException(
                            "A connector still reads the slot " + slot + ". Delete that connector first.");
                }
                AuditLog.add(sql, actor, "drop-slot", slot, "");
                return sql.execute("select pg_drop_replication_slot(?)", slot);
            });
        }
        return slots;
    }
}
