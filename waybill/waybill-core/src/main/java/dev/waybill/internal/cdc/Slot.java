package dev.waybill.internal.cdc;

import dev.waybill.internal.jdbc.Db;
import org.jspecify.annotations.Nullable;

/** The replication slot and the publication that CDC reads through. */
public record Slot(Db db, String name) {

    public enum State {
        ABSENT,
        /** Invalidated, or ahead of the server's WAL. */
        LOST,
        /** The name belongs to another database or another kind of slot. */
        FOREIGN,
        IDLE,
        HELD
    }

    /**
     * The slot and the publication at one moment.
     *
     * @param stream changes whenever events may have been skipped: with the holder, whom nobody can drop or advance the
     *     slot under, and with the publication's catalog rows. Null while nobody holds the slot.
     */
    public record Observation(
            State state,
            @Nullable String stream,
            long confirmedLsn,
            long lagBytes,
            boolean logicalWal,
            boolean published,
            boolean manageable) {}

    private static final String OBSERVE = """
            select case when s.slot_name is null then 'ABSENT'
                        when s.database is distinct from current_database() or s.plugin <> 'pgoutput' then 'FOREIGN'
                        when s.wal_status = 'lost' or to_jsonb(s) ->> 'invalidation_reason' is not null
                          or s.confirmed_flush_lsn > pg_current_wal_insert_lsn() then 'LOST'
                        when s.active_pid is null then 'IDLE'
                        else 'HELD' end,
                   s.slot_name || '/' || s.active_pid || '/' || extract(epoch from pg_postmaster_start_time()) || '/' || p.rows,
                   s.confirmed_flush_lsn - '0/0', pg_current_wal_lsn() - s.confirmed_flush_lsn,
                   current_setting('wal_level') = 'logical', p.rows is not null,
                   (select rolsuper or rolreplication from pg_roles where rolname = current_user)
                   or exists (select from pg_roles where rolname = 'rds_replication' and pg_has_role(oid, 'member'))
            from (select) as one
            left join pg_replication_slots s on s.slot_name = ?
            left join (
                select concat_ws('.', p.oid, p.xmin,
                                 (select oid || '.' || xmin from pg_publication_rel where prpubid = p.oid and prrelid = 'waybill.outbox'::regclass),
                                 (select string_agg(oid::text, '.' order by oid) from pg_publication_namespace where pnpubid = p.oid)) as rows
                from pg_publication p join pg_publication_tables t using (pubname)
                where p.pubname = ? and p.pubinsert and t.schemaname = 'waybill' and t.tablename = 'outbox' and t.rowfilter is null
            ) p on true""";

    public Observation observe(String publication) {
        return db.call(sql -> sql.one(
                OBSERVE,
                row -> new Observation(
                        State.valueOf(row.getString(1)),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7)),
                name,
                publication));
    }

    /** Leaves a sound slot at the present WAL position. What it skips is left to polling. */
    public void moveToPresent(State state) {
        if (state == State.LOST) {
            db.execute("select pg_drop_replication_slot(?)", name);
        }
        db.unhurried(sql -> {
            if (state == State.IDLE) {
                return sql.execute("select pg_replication_slot_advance(?, pg_current_wal_flush_lsn())", name);
            }
            // Creation waits for every open transaction. Give up early, so that supervision goes on.
            sql.execute("set local statement_timeout = '5s'");
            boolean failover = sql.test("select current_setting('server_version_num')::int >= 170000");
            return sql.execute(
                    "select pg_create_logical_replication_slot(?, 'pgoutput'"
                            + (failover ? ", failover => true)" : ")"),
                    name);
        });
    }

    /** What {@link #moveToPresent} would run, for someone who has the right to. */
    public String repairByHand(State state) {
        String quoted = "'" + name.replace("'", "''") + "'";
        return state == State.LOST
                ? "select pg_drop_replication_slot(" + quoted + ");"
                : "select pg_replication_slot_advance(" + quoted + ", pg_current_wal_flush_lsn());";
    }
}
