package dev.waybill.drill;

import dev.waybill.stack.Commands;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.Part;
import dev.waybill.stack.StackException;
import dev.waybill.stack.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** One fault: it is injected, shown to have fired, and healed. Its choices come from its own seed. */
final class Injection {
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final Cluster cluster;
    private final Random random;
    private final Side side;
    String target;
    Instant at = Instant.now();

    Injection(Cluster cluster, long seed) {
        this.cluster = cluster;
        this.random = new Random(seed);
        this.side = cluster.sides.get(random.nextInt(2));
        this.target = side.database.name();
    }

    static void require(String what, BooleanSupplier condition) {
        boolean came = Wait.until(Duration.ofMinutes(3), () -> {
            try {
                return condition.getAsBoolean();
            } catch (StackException notNow) {
                return false;
            }
        });
        if (!came) {
            throw new IllegalStateException("Not within three minutes: " + what);
        }
    }

    Side side() {
        return side;
    }

    Part instance() {
        return ready(side.instances);
    }

    Part worker() {
        return ready(cluster.workers);
    }

    /** With the other two up, since the cluster is built to lose one. */
    Part broker() {
        cluster.brokers.forEach(Part::awaitReady);
        return ready(cluster.brokers);
    }

    /** Prefers the drawn one, and takes its twin while that one is still starting. */
    private Part ready(List<? extends Part> parts) {
        Part drawn = parts.get(random.nextInt(parts.size()));
        require(
                "one of " + drawn.name() + " and its twins is up",
                () -> parts.stream().anyMatch(Part::isReady));
        return drawn.isReady()
                ? drawn
                : parts.stream()
                        .filter(Part::isReady)
                        .map(Part.class::cast)
                        .findFirst()
                        .orElse(drawn);
    }

    /** How long a fault lasts is part of the plan: mostly a moment, and at times longer than the lease and the probe's timeout. */
    private void last() {
        long end = System.nanoTime()
                + TimeUnit.MILLISECONDS.toNanos(random.nextInt(6) == 0 ? 7000 : 300 + random.nextInt(1500));
        Wait.until(Duration.ofMinutes(1), () -> System.nanoTime() - end > 0);
    }

    private void aim(Part part) {
        target = part.name();
        at = Instant.now();
    }

    void kill(Part part) {
        aim(part);
        part.kill();
        require(target + " is dead", () -> !part.isRunning());
        last();
        part.launch();
    }

    void killDatabase() {
        kill(side.database.server());
        side.database.server().awaitReady();
    }

    void freeze(Part part) {
        aim(part);
        part.freeze(true);
        require(
                target + " is stopped",
                () -> Commands.run(
                                List.of(
                                        "ps",
                                        "-o",
                                        "state=",
                                        "-p",
                                        part.pid().orElseThrow().toString()),
                                Map.of())
                        .output()
                        .strip()
                        .startsWith("T"));
        last();
        part.freeze(false);
    }

    void rollingRestart() {
        side.instances.forEach(Part::awaitReady);
        at = Instant.now();
        for (Part instance : side.instances) {
            instance.stop();
            instance.start();
        }
    }

    void cutConnection() {
        require("a connection is cut", () -> {
            side.line.connectTo(side.database.server().port());
            return side.line.cut() > 0;
        });
        last();
        side.line.connectTo(side.database.server().port());
    }

    private String slot() {
        String slot = side.slot(cluster.mode);
        // Best while CDC alone delivers. If it is still being repaired, the fault hits the repair.
        Wait.until(Duration.ofSeconds(4), side::isOnCdc);
        require(
                "the slot exists",
                () -> side.database.count("pg_replication_slots where slot_name = ? and wal_status <> 'lost'", slot)
                        == 1);
        at = Instant.now();
        return slot;
    }

    /** The reader is thrown out first, and orders go on, so that there is something to skip. */
    private void withFreeSlot(String function) {
        String slot = slot();
        require(function, () -> {
            side.database.execute(
                    "select pg_terminate_backend(active_pid, 2000) from pg_replication_slots where slot_name = '" + slot
                            + "'; select pg_sleep(0.4); select " + function.formatted(slot));
            return true;
        });
    }

    void dropSlot() {
        withFreeSlot("pg_drop_replication_slot('%s')");
    }

    void advanceSlot() {
        withFreeSlot("pg_replication_slot_advance('%s', pg_current_wal_lsn())");
    }

    void invalidateSlot() {
        String slot = slot();
        side.database.execute("alter system set max_slot_wal_keep_size = 0");
        side.database.execute("select pg_reload_conf()");
        require(
                "the slot is lost",
                () -> side.database
                                .value(
                                        "with switched as (select pg_logical_emit_message(false, 'filler', 'x'), pg_switch_wal()) select count(*) from switched")
                                .equals("1")
                        && lost(slot));
        side.database.execute("alter system reset max_slot_wal_keep_size");
        side.database.execute("select pg_reload_conf()");
    }

    private boolean lost(String slot) {
        side.database.execute("checkpoint");
        return side.database.count("pg_replication_slots where slot_name = ? and wal_status = 'lost'", slot) == 1;
    }

    void deleteOffsets() {
        slot();
        // The supervisor may resume a connector that it had stopped itself, so both steps are tried together.
        require(
                "the offsets are deleted",
                () -> cluster.connector(side, "PUT", "/stop").ok()
                        && cluster.workers.stream()
                                .anyMatch(worker -> Http.send(
                                                "DELETE",
                                                worker.url() + "/connectors/" + side.service + "-outbox/offsets",
                                                "")
                                        .ok()));
        cluster.connector(side, "PUT", "/resume");
    }

    /** The standby has caught up, as a synchronous one would have. On PostgreSQL 17 and later, half of them have the slot. */
    void promoteStandby() {
        Database old = side.database;
        boolean syncSlots = random.nextBoolean() && Integer.parseInt(old.value("show server_version_num")) >= 170_000;
        Database standby = new Database(
                old.server().standby(old.name() + "-standby-" + NAMES.incrementAndGet(), syncSlots), old.name());
        Wait.until(Duration.ofSeconds(syncSlots ? 3 : 0), () -> !syncSlots || synced(old, standby));
        at = Instant.now();
        side.line.cut();
        require("the old primary is quiet", () -> old.count("pg_stat_activity where usename = ?", old.name()) == 0);
        String end = old.value("select pg_current_wal_flush_lsn()");
        require(
                "the standby has caught up",
                () -> standby.value("select pg_last_wal_replay_lsn() >= ?::pg_lsn", end)
                        .equals("t"));
        old.server().kill();
        require(
                "the standby is promoted",
                () -> standby.value("select pg_promote()").equals("t"));
        target = old.name()
                + (standby.count("pg_replication_slots where slot_type = 'logical'") > 0 ? " with its slot" : "");
        side.database = standby;
        side.line.connectTo(standby.server().port());
    }

    /** The copy lasts only if the primary's slot has moved on since the standby began, hence the retries. */
    private static boolean synced(Database primary, Database standby) {
        try {
            primary.execute("select pg_log_standby_snapshot()");
            standby.execute("select pg_sync_replication_slots()");
            return standby.count("pg_replication_slots where synced and not temporary") > 0;
        } catch (StackException notYet) {
            return false;
        }
    }

    /** One event that Kafka refuses until its limit is raised, and one that no handler can read. */
    void poison() {
        Database orders = cluster.orders.database;
        target = orders.name();
        String key = Evidence.POISON + NAMES.incrementAndGet();
        require("the limit is lowered", () -> {
            cluster.kafka.set(Cluster.ORDER_TOPIC, "max.message.bytes", "200000");
            return true;
        });
        at = Instant.now();
        orders.execute("select waybill.publish('order', ?, 'OrderCreated', 'not JSON')", key);
        // A broker that has not heard of the limit yet takes the event, and then another one is needed.
        require("Kafka refuses an event", () -> {
            orders.execute(
                    "select waybill.publish('order', ?, 'Noise', ?::bytea)", key + "-large", Outboxed.noise(300_000));
            return Wait.until(
                    Duration.ofSeconds(10),
                    () -> orders.count("waybill.hold where aggregate_id = ? and last_error is not null", key + "-large")
                            == 1);
        });
        cluster.kafka.set(Cluster.ORDER_TOPIC, "max.message.bytes", "1048588");
    }

    void longTransaction() {
        try (Connection connection = side.database.server().connect(side.database.name());
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("select waybill.publish('" + side.service.replace("-service", "") + "', 'slow-"
                    + NAMES.incrementAndGet() + "', 'Noise', '{}')");
            last();
            last();
            connection.commit();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Skips events on purpose. With the repair switched off, nothing brings them back. */
    void loseEvents() {
        Side orders = cluster.orders;
        cluster.connector(orders, "PUT", "/stop");
        require("the slot is free", () -> orders.database.count("pg_replication_slots where active") == 0);
        long before = orders.database.count("orders");
        require("orders are placed meanwhile", () -> orders.database.count("orders") >= before + 5);
        orders.database.execute(
                "select pg_replication_slot_advance(?, pg_current_wal_lsn())", orders.slot(cluster.mode));
        cluster.connector(orders, "DELETE", "/offsets");
        cluster.connector(orders, "PUT", "/resume");
    }
}
