package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.Db;
import java.time.Duration;
import java.util.UUID;

/**
 * Picks the one instance that relays. It only avoids duplicates: an instance that runs on past its lease can do no harm,
 * because the checkpoint's token refuses its writes.
 */
public final class Lease {
    /** SKIP LOCKED, so that an instance that froze while it renewed blocks nobody's thread. */
    private static final String TAKE = """
            update waybill.relay
            set owner = ?, owner_name = ?, owner_role = current_user, lease_until = clock_timestamp() + ? * interval '1 millisecond'
            where singleton in (select singleton from waybill.relay
                                where owner = ? or lease_until < clock_timestamp() for update skip locked)
              and set_config('synchronous_commit', 'off', true) = 'off'""";

    private final Db db;
    private final Duration length;
    private final UUID owner = UUID.randomUUID();
    private final String name;
    private volatile long heldUntil = System.nanoTime();

    public Lease(Db db, Duration length, String name) {
        this.db = db;
        this.length = length;
        this.name = name;
    }

    public UUID owner() {
        return owner;
    }

    /** Takes the lease if it is free, and renews it if it is ours. */
    public void take() {
        long asked = System.nanoTime();
        if (db.execute(TAKE, owner, name, length, owner) == 1) {
            heldUntil = asked + length.toNanos();
        }
    }

    public boolean isHeld() {
        return heldUntil - System.nanoTime() > 0;
    }

    public void release() {
        heldUntil = System.nanoTime();
        db.execute("""
                update waybill.relay set owner = null, lease_until = '-infinity'
                where owner = ? and set_config('synchronous_commit', 'off', true) = 'off'""", owner);
    }
}
