package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.AuditLog;
import dev.waybill.internal.jdbc.Db;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the checkpoint.
 *
 * <p>A snapshot is never saved from memory. It is committed as the candidate under a new token, and promoted only while
 * that token stands. So neither a relay that was frozen nor one whose primary was replaced can save a stale snapshot.
 *
 * <p>Each write is one statement, so that a frozen relay holds no lock, and none waits for the disk: a crash can only
 * move the checkpoint back, which brings duplicates.
 */
public final class Checkpoint {
    private static final Logger log = LoggerFactory.getLogger(Checkpoint.class);

    /** The token test makes an update that had to wait for another give up, since its snapshot may be the older one. */
    private static final String OURS = """
             c.token = (select token from waybill.checkpoint)
            and c.system_id = (select waybill.system_id())
            and (select owner from waybill.relay) = ?
            and set_config('synchronous_commit', 'off', true) = 'off'
            """;

    private static final String OPEN = """
            with c as materialized (
                select token as seen, snapshot, boundary, barrier, candidate is not null as resumed,
                       coalesce(candidate, pg_current_snapshot()) as later
                from waybill.checkpoint
            ), batch as materialized (
                select c.*, b.low, b.high, exists (select from waybill.hold) as holds
                from c, waybill.bounds(c.snapshot, c.later, c.boundary) b
            )
            update waybill.checkpoint c
            set token = gen_random_uuid(), candidate = later,
                candidate_position = greatest(c.high_position, c.candidate_position, batch.high)
            from batch
            where (batch.high is not null or resumed
                   or (c.barrier >= pg_snapshot_xmin(c.snapshot) and c.barrier < pg_snapshot_xmin(later)))
              and""" + OURS + """
            returning c.token, c.snapshot::text, c.candidate::text,
                      greatest(c.sent_through, batch.low - 1), coalesce(batch.high, 0), batch.holds""";

    private static final String PROMOTE = """
            update waybill.checkpoint
            set token = gen_random_uuid(), snapshot = candidate, high_position = candidate_position,
                candidate = null, candidate_position = null, sent_through = 0
            where token = ? and set_config('synchronous_commit', 'off', true) = 'off'""";

    private final Db db;
    private final UUID owner;

    /** The events that are visible in {@code later} and not in {@code earlier}, above one position and up to another. */
    public record Batch(UUID token, String earlier, String later, long after, long last, boolean holds) {}

    /** A candidate that is delivered once the slot has confirmed {@code lsn}. */
    public record CdcCandidate(UUID token, long lsn) {}

    public Checkpoint(Db db, UUID owner) {
        this.db = db;
        this.owner = owner;
    }

    /** Goes on with the stored candidate, or takes a new one. Writes nothing when there is nothing to do. */
    public Optional<Batch> openBatch() {
        return db.call(sql -> sql.first(
                OPEN,
                row -> new Batch(
                        row.getObject(1, UUID.class),
                        row.getString(2),
                        row.getString(3),
                        row.getLong(4),
                        row.getLong(5),
                        row.getBoolean(6)),
                owner));
    }

    /** Saves progress within a batch, and returns the rest of it; empty if the batch is no longer ours. */
    public Optional<Batch> saveProgress(Batch batch, long sentThrough) {
        return db.call(sql -> sql.first(
                """
                update waybill.checkpoint set token = gen_random_uuid(), sent_through = ?
                where token = ? and set_config('synchronous_commit', 'off', true) = 'off'
                returning token""",
                row -> new Batch(
                        row.getObject(1, UUID.class),
                        batch.earlier(),
                        batch.later(),
                        sentThrough,
                        batch.last(),
                        batch.holds()),
                sentThrough,
                batch.token()));
    }

    public boolean promote(UUID token) {
        return db.execute(PROMOTE, token) == 1;
    }

    /** Empty unless polling has covered the last break of this stream. */
    public Optional<CdcCandidate> proposeForCdc(String stream) {
        return db.call(sql -> sql.first(
                        """
                update waybill.checkpoint c
                set token = gen_random_uuid(), candidate = pg_current_snapshot(), sent_through = 0,
                    candidate_position = greatest(c.high_position, (select max(position) from waybill.outbox))
                where c.stream = ? and pg_snapshot_xmin(c.snapshot) > c.barrier and""" + OURS + "returning token", row -> row.getObject(1, UUID.class), stream, owner)
                // In a later statement, so that every commit that the snapshot sees lies before this position.
                .map(token -> new CdcCandidate(token, sql.number("select pg_current_wal_insert_lsn() - '0/0'"))));
    }

    /**
     * Commits a transaction that polling must pass before the given stream, or none, may move the checkpoint. Whatever
     * CDC has skipped so far belongs to an older transaction, even if that one is not yet visible.
     */
    public void raiseBarrier(@Nullable String stream) {
        db.execute("""
                update waybill.checkpoint set stream = ?, barrier = pg_current_xact_id()
                where system_id = waybill.system_id() and (select owner from waybill.relay) = ?
                  and set_config('synchronous_commit', 'off', true) = 'off'""", stream, owner);
    }

    /**
     * After a dump and restore, the stored transaction IDs are another cluster's. Puts a hold on each aggregate with
     * unsent events, which polling then drains, and starts over beyond the last position.
     */
    public boolean adoptIfRestored() {
        String moved = "select system_id <> waybill.system_id() from waybill.checkpoint";
        return db.call(sql -> sql.test(moved))
                && db.withTimeout(Duration.ZERO).transaction(sql -> {
                    // Writers wait for the rest of this transaction, so no lower position can commit after the boundary
                    // is read.
                    sql.execute(
                            "set local lock_timeout = '2s'; set local idle_in_transaction_session_timeout = '10s'; lock waybill.outbox in share mode");
                    if (!sql.test(moved + " for update")) {
                        return false;
                    }
                    int aggregates = sql.execute("""
                    insert into waybill.hold as h (source, aggregate_type, aggregate_id, next_sequence)
                    select source, aggregate_type, aggregate_id, min(sequence)
                    from waybill.outbox, waybill.checkpoint c
                    where not waybill.passed(c, tx, position)
                    group by 1, 2, 3
                    on conflict do nothing""");
                    sql.execute("""
                    update waybill.checkpoint
                    set token = gen_random_uuid(), system_id = waybill.system_id(), snapshot = pg_current_snapshot(),
                        boundary = last, high_position = last, candidate = null, candidate_position = null, sent_through = 0,
                        stream = null, barrier = null
                    from (select coalesce(max(position), 0) as last from waybill.outbox) as outbox""");
                    String detail = "The database was restored into another cluster; " + aggregates
                            + " aggregates have events to send.";
                    AuditLog.add(sql, AuditLog.RELAY, "restore", "checkpoint", detail);
                    log.warn(detail);
                    return true;
                });
    }
}
