package dev.waybill.internal.inbox;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.operations.Gap;
import dev.waybill.operations.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads what is parked, for alarms and operators. */
public final class InboxReport {
    private static final int MOST_COUNTED = 100_000;

    /** Each count stops at 100,000. */
    public record Counts(
            String consumer, long failures, long needingOperator, long blocked, long early, long gaps, int maxParked) {
        public boolean paused() {
            return blocked >= maxParked;
        }
    }

    private static final String GAPS = """
            select h.*, s.last_sequence
            from (select distinct on (consumer, aggregate_id, aggregate_type, source)
                         consumer, aggregate_id, aggregate_type, source, event_id, sequence, reason, parked_at
                  from (select * from waybill.parked where consumer = coalesce(?, consumer)
                        order by consumer, aggregate_id, aggregate_type, source, sequence, id limit 100000) as some_rows
                  order by consumer, aggregate_id, aggregate_type, source, sequence, id) h
            cross join lateral (select last_sequence from waybill.inbox_sequence s
                                where (s.consumer, s.aggregate_id, s.aggregate_type, s.source) = (h.consumer, h.aggregate_id, h.aggregate_type, h.source)
                                limit 1) s
            where h.reason = 'waiting' and h.sequence > s.last_sequence + 1
              and (not ? or h.parked_at <= now() - (select gap_seconds from waybill.consumer where name = h.consumer) * interval '1 second')
            """;

    private InboxReport() {}

    /**
     * The oldest gaps first.
     *
     * @param overdue only those that have outlasted their consumer's gap timeout
     */
    public static List<Gap> gaps(Sql sql, @Nullable String consumer, boolean overdue, int limit) {
        return sql.list(
                GAPS + "order by h.parked_at, h.event_id limit ?",
                row -> new Gap(
                        row.getString("consumer"),
                        row.getString("source"),
                        row.getString("aggregate_type"),
                        row.getString("aggregate_id"),
                        row.getLong("last_sequence") + 1,
                        row.getLong("sequence") - 1,
                        row.getObject("event_id", UUID.class),
                        Sql.instant(row, "parked_at")),
                consumer,
                overdue,
                limit);
    }

    public static String describe(Gap gap) {
        return "Consumer " + gap.consumer() + " lacks "
                + (gap.firstMissing() == gap.lastMissing()
                        ? "event " + gap.firstMissing()
                        : "events " + gap.firstMissing() + " to " + gap.lastMissing())
                + " of " + Causes.oneLine(gap.aggregateType() + " " + gap.aggregateId() + " from " + gap.source())
                + ".";
    }

    public static List<Counts> counts(Sql sql) {
        List<Counts> all = new ArrayList<>();
        for (Map.Entry<String, Integer> consumer : sql.list(
                "select name, max_parked from waybill.consumer order by 1",
                row -> Map.entry(row.getString(1), row.getInt(2)))) {
            String name = consumer.getKey();
            long blocked = new ParkedTable(sql, name).countFailures(Math.max(MOST_COUNTED, consumer.getValue()));
            long gaps = sql.number("select count(*) from (" + GAPS + ") as gaps", name, true);
            all.add(sql.one(
                    """
                    select count(*), count(*) filter (where retry_at is null),
                           (select count(*) from (select from waybill.parked where consumer = ? limit ?) as counted)
                    from waybill.parked where consumer = ? and reason <> 'waiting'""",
                    row -> new Counts(
                            name,
                            row.getLong(1),
                            row.getLong(2),
                            blocked,
                            Math.max(0, row.getLong(3) - blocked),
                            gaps,
                            consumer.getValue()),
                    name,
                    blocked + MOST_COUNTED,
                    name));
        }
        return all;
    }

    public static List<Problem> problems(Sql sql, List<Counts> all) {
        List<Problem> problems = new ArrayList<>();
        for (Counts counts : all) {
            String consumer = "Consumer " + counts.consumer();
            if (counts.paused()) {
                problems.add(Fault.CONSUMER_PAUSED
                        .because(consumer + " is paused: " + counts.blocked()
                                + " events have failed or wait behind a failure.")
                        .toProblem(false));
            } else if (counts.failures() > 0) {
                problems.add(Fault.EVENTS_PARKED
                        .because(consumer + " has parked failures: " + counts.failures() + ", of which "
                                + counts.needingOperator() + " will not be retried.")
                        .toProblem(counts.needingOperator() == 0));
            }
            if (counts.gaps() > 0) {
                gaps(sql, counts.consumer(), true, 1)
                        .forEach(gap -> problems.add(Fault.SEQUENCE_GAP
                                .because(describe(gap)
                                        + (counts.gaps() > 1
                                                ? " Other aggregates with gaps: " + (counts.gaps() - 1) + "."
                                                : ""))
                                .toProblem(false)));
            }
            if (counts.early() >= Math.min(counts.maxParked(), MOST_COUNTED)) {
                problems.add(Fault.MANY_EARLY
                        .because(consumer + " keeps " + counts.early() + " events that came before their predecessors.")
                        .toProblem(true));
            }
        }
        return problems;
    }
}
