package dev.waybill.internal.operations;

import static dev.waybill.internal.operations.Finding.Level.PROBLEM;
import static dev.waybill.internal.operations.Finding.Level.WARNING;

import dev.waybill.internal.Fault;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The doctor's checks of PostgreSQL. */
record DatabaseChecks(Sql sql, RelayRow row, Connector.@Nullable Observation connector) {

    List<Finding> all(boolean cdc) {
        List<Finding> findings = new ArrayList<>();
        if (cdc) {
            findings.addAll(server());
            findings.addAll(publication());
            findings.addAll(roles());
            findings.addAll(slot());
        }
        List<String> abandoned = DeliveryReport.abandonedSlots(sql);
        findings.add(Finding.of(
                "abandoned-slots",
                abandoned.isEmpty(),
                WARNING,
                "Slots left from another relay mode: " + (abandoned.isEmpty() ? "none" : String.join(", ", abandoned))
                        + ".",
                Fault.SLOT_ABANDONED.because("").remedy()));
        return findings;
    }

    private List<Finding> server() {
        String level = setting("wal_level");
        String cap = setting("max_slot_wal_keep_size");
        return List.of(
                Finding.of(
                        "wal-level",
                        level.equals("logical"),
                        PROBLEM,
                        "wal_level is " + level + ".",
                        Fault.WAL_LEVEL.because("").remedy()),
                room("free-slots", "max_replication_slots", "pg_replication_slots"),
                room("free-senders", "max_wal_senders", "pg_stat_replication"),
                Finding.of(
                        "wal-cap",
                        !cap.equals("-1"),
                        WARNING,
                        "max_slot_wal_keep_size is "
                                + (cap.equals("-1") ? "not set, so a stalled slot can fill the disk." : cap + "."),
                        "Run, with a size that the disk can spare: alter system set max_slot_wal_keep_size = '10GB'; select pg_reload_conf();"));
    }

    private Finding room(String check, String limit, String users) {
        long most = Long.parseLong(setting(limit));
        long used = sql.number("select count(*) from " + users);
        return Finding.of(
                check,
                used < most,
                WARNING,
                used + " of " + most + " (" + limit + ") are in use.",
                "Run: alter system set " + limit + " = " + (most + 4) + "; then restart PostgreSQL.");
    }

    private List<Finding> publication() {
        String name = connector == null ? "waybill" : connector.settings().publication();
        String quoted = sql.text("select quote_ident(?)", name);
        if (!sql.test("select exists (select from pg_publication where pubname = ?)", name)) {
            return List.of(new Finding(
                    "publication",
                    PROBLEM,
                    "The publication " + quoted + " does not exist.",
                    "Run: create publication " + quoted
                            + " for table waybill.outbox, waybill.heartbeat with (publish = 'insert');"));
        }
        List<String> tables = sql.list(
                "select schemaname || '.' || tablename from pg_publication_tables where pubname = ? and rowfilter is null order by 1",
                row -> row.getString(1),
                name);
        String set = "Run: alter publication " + quoted + " set table waybill.outbox, waybill.heartbeat;";
        boolean inserts = sql.test("select pubinsert from pg_publication where pubname = ?", name);
        boolean more = sql.test("select pubupdate or pubdelete from pg_publication where pubname = ?", name);
        return List.of(
                Finding.of(
                        "publication",
                        tables.equals(List.of("waybill.heartbeat", "waybill.outbox"))
                                || tables.equals(List.of("waybill.outbox")),
                        tables.contains("waybill.outbox") ? WARNING : PROBLEM,
                        "The publication " + quoted + " carries " + tables + ".",
                        set),
                Finding.of(
                        "publication-inserts",
                        inserts && !more,
                        inserts ? WARNING : PROBLEM,
                        "It publishes " + (inserts ? more ? "more than inserts." : "inserts alone." : "no inserts."),
                        "Run: alter publication " + quoted + " set (publish = 'insert');"),
                Finding.of(
                        "heartbeat-table",
                        tables.contains("waybill.heartbeat"),
                        PROBLEM,
                        "The heartbeat table is "
                                + (tables.contains("waybill.heartbeat")
                                        ? "published."
                                        : "not published, so a quiet outbox lets WAL pile up."),
                        "Run: alter publication " + quoted + " add table waybill.heartbeat;"));
    }

    private List<Finding> roles() {
        String replicates =
                "rolsuper or rolreplication or exists (select from pg_roles r where r.rolname = 'rds_replication' and pg_has_role(pg_roles.oid, r.oid, 'member'))";
        List<Finding> findings = new ArrayList<>(sql.list(
                "select quote_ident(rolname), " + replicates
                        + " from pg_roles where rolname = coalesce((select owner_role from waybill.relay), current_user)",
                role -> Finding.of(
                        "relay-privileges",
                        role.getBoolean(2),
                        WARNING,
                        "The relay's role " + role.getString(1)
                                + (role.getBoolean(2)
                                        ? " may repair the slot."
                                        : " may not repair the slot, so a lost one needs an operator."),
                        "Run: alter role " + role.getString(1) + " replication;")));
        findings.addAll(sql.list(
                "select quote_ident(rolname), (" + replicates
                        + ") and has_schema_privilege(oid, 'waybill', 'usage') and has_function_privilege(oid, 'waybill.beat()', 'execute')"
                        + " from pg_roles where rolname = ?",
                role -> Finding.of(
                        "connector-privileges",
                        role.getBoolean(2),
                        PROBLEM,
                        "The connector's role " + role.getString(1)
                                + (role.getBoolean(2)
                                        ? " may stream and send heartbeats."
                                        : " may not stream, or may not send heartbeats."),
                        "Run: alter role %1$s replication; grant usage on schema waybill to %1$s; grant execute on function waybill.beat() to %1$s;"
                                .formatted(role.getString(1))),
                connector == null ? "" : connector.settings().values().getOrDefault("database.user", "")));
        return findings;
    }

    private List<Finding> slot() {
        String name = row.slotName(connector);
        List<Finding> findings = new ArrayList<>();
        String status = sql.first(
                        "select coalesce(wal_status, 'new') from pg_replication_slots where slot_name = ?",
                        slot -> slot.getString(1),
                        name)
                .orElse("missing");
        findings.add(Finding.of(
                "slot",
                !status.equals("missing") && !status.equals("lost"),
                PROBLEM,
                "The slot " + name + " is " + status + ".",
                "Run: waybill recover"));
        findings.addAll(sql.list(
                "select (to_jsonb(s) ->> 'failover')::boolean from pg_replication_slots s where slot_name = ? and to_jsonb(s) ->> 'failover' is not null",
                slot -> Finding.of(
                        "failover-slot",
                        slot.getBoolean(1),
                        WARNING,
                        "The slot is " + (slot.getBoolean(1) ? "" : "not ") + "a failover slot.",
                        "Stop the connector, run select pg_drop_replication_slot('" + name
                                + "'); and resume it with slot.failover=true. Polling covers the gap."),
                name));
        return findings;
    }

    private String setting(String name) {
        return sql.text("select current_setting(?)", name);
    }
}
