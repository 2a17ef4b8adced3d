package dev.waybill.internal.operations;

import dev.waybill.internal.Fault;
import dev.waybill.internal.Trouble;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the state of delivery from the database. */
public final class DeliveryReport {
    private static final int EXACT = 10_000;

    /** Past the exact count, the distance to the last position stands in for it. */
    private static final String BACKLOG = """
            with unpassed as materialized (select position from waybill.unpassed(?) as position),
            held as (
                select count(*) as events, min(o.created_at) as oldest
                from waybill.hold h
                cross join lateral (select * from waybill.outbox o
                                    where o.aggregate_id = h.aggregate_id and o.aggregate_type = h.aggregate_type
                                      and o.source = h.source and o.sequence >= h.next_sequence
                                    order by o.sequence limit ?) o
                where waybill.passed((select c from waybill.checkpoint c), o.tx, o.position))
            select held.events + (select case when count(*) < ? then count(*)
                                              else greatest(count(*), (select max(position) from waybill.outbox) - min(position) + 1) end
                                  from unpassed),
                   coalesce(extract(epoch from clock_timestamp() - least(held.oldest,
                       (select created_at from waybill.outbox where position = (select min(position) from unpassed)))) * 1000, 0)::bigint,
                   (select count(*) from waybill.hold where last_error is not null),
                   (select last_error from waybill.hold where last_error is not null order by failed_at limit 1),
                   (select topic_error from waybill.hold where topic_error is not null limit 1)
            from held""";

    private record Backlog(
            long events,
            Duration oldest,
            long failed,
            @Nullable String firstError,
            @Nullable String topicError) {}

    private DeliveryReport() {}

    public static DeliveryStatus read(Sql sql) {
        Backlog backlog = sql.one(
                BACKLOG,
                row -> new Backlog(
                        row.getLong(1),
                        Duration.ofMillis(Math.max(0, row.getLong(2))),
                        row.getLong(3),
                        row.getString(4),
                        row.getString(5)),
                EXACT,
                EXACT,
                EXACT);
        List<String> abandoned = abandonedSlots(sql);
        return sql.one("select *, lease_until > clock_timestamp() as leased from waybill.relay", row -> {
            boolean leased = row.getBoolean("leased");
            String mode = row.getString("mode");
            String fault = row.getString("fault");
            List<Problem> problems = new ArrayList<>();
            if (!leased) {
                problems.add(Fault.NO_RELAY
                        .because("No instance holds the relay's lease, so nothing polls or supervises CDC.")
                        .toProblem(false));
            } else if (fault != null && !fault.equals(Fault.EVENTS_FAILED.name())) {
                Fault known = Stream.of(Fault.values())
                        .filter(each -> each.name().equals(fault))
                        .findFirst()
                        .orElse(Fault.RELAY_FAILING);
                problems.add(new Trouble(known, row.getString("detail"), row.getString("remedy")).toProblem(false));
            }
            Optional.ofNullable(backlog.topicError())
                    .ifPresent(error ->
                            problems.add(0, Fault.KAFKA_SETUP.because(error).toProblem(false)));
            if (backlog.failed() > 0) {
                problems.add(Fault.EVENTS_FAILED
                        .because("Failed events: " + backlog.failed() + ". " + backlog.firstError())
                        .toProblem(false));
            }
            abandoned.forEach(slot -> problems.add(Fault.SLOT_ABANDONED
                    .because("The slot " + slot + " is left from another relay mode, and keeps WAL.")
                    .toProblem(true)));
            Long probe = row.getObject("probe_millis", Long.class);
            return new DeliveryStatus(
                    mode,
                    !leased || mode == null ? "none" : row.getBoolean("polling") ? "polling" : mode,
                    leased ? row.getString("owner_name") : null,
                    backlog.events(),
                    backlog.oldest(),
                    backlog.failed(),
                    leased && probe != null ? Duration.ofMillis(probe) : null,
                    List.copyOf(problems));
        });
    }

    /** Slots of this database that are ours by name, and that the present mode does not read. */
    public static List<String> abandonedSlots(Sql sql) {
        return sql.list("""
                select s.slot_name from pg_replication_slots s, waybill.relay r
                where s.database = current_database() and (s.slot_name like 'waybill\\_%' or s.slot_name = r.slot)
                  and (r.mode = 'polling' or s.slot_name <> r.slot)
                order by 1""", row -> row.getString(1));
    }
}
