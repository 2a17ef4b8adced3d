package dev.waybill.internal.relay;

import dev.waybill.internal.jdbc.Db;
import java.time.Duration;

/** Removes delivered events that are older than the retention time, a small batch at a time. For one thread. */
final class OutboxRetention {
    /** Takes rows by position before it looks at them, so that a batch is short whatever has to stay. */
    private static final String REMOVE = """
            with head as materialized (
                select position, state, created_at < now() - ? * interval '1 millisecond' as old
                from waybill.event where position > ? order by position limit 1000
            ), removed as (
                delete from waybill.outbox where position = any (array(select position from head where old and state = 'delivered'))
                returning *
            ), archived as (
                insert into waybill.outbox_archive select * from removed where ?
            ), forgotten as (
                delete from waybill.amendment where event_id in (select id from removed) and not ?
            )
            select case when count(*) = 1000 and bool_and(old) then max(position) else 0 end from head""";

    private final Db db;
    private final Duration keep;
    private final boolean archive;
    private long after;

    OutboxRetention(Db db, Duration keep, boolean archive) {
        this.db = db;
        this.keep = keep;
        this.archive = archive;
    }

    /** Returns whether more may be due. */
    boolean removeSome() {
        after = db.call(sql -> sql.number(REMOVE, keep, after, archive, archive));
        return after > 0;
    }
}
