package dev.waybill.internal.operations;

import dev.waybill.internal.inbox.InboxReport;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.operations.Overview.OpenTransaction;
import dev.waybill.internal.operations.Overview.SlotState;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.Problem;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The database's part of an {@link Overview}. No query in it reads more than a bounded part of a table. */
record DatabaseReading(
        RelayRow row,
        DeliveryStatus delivery,
        List<InboxReport.Counts> inboxes,
        List<Problem> inboxProblems,
        Map<String, Set<String>> consumerTopics,
        Set<String> topics,
        @Nullable OpenTransaction oldestTransaction) {

    /** The WAL's and the outbox's ends at one time, for rates. */
    record Mark(long nanos, long lsn, long position) {
        static Mark now(Sql sql) {
            return sql.one(
                    "select pg_current_wal_lsn() - '0/0', (select coalesce(max(position), 0) from waybill.outbox)",
                    row -> new Mark(System.nanoTime(), row.getLong(1), row.getLong(2)));
        }

        double secondsSince(Mark earlier) {
            return Math.max(0.001, (nanos - earlier.nanos) / 1e9);
        }

        /** Positions have gaps, which matter only while there are few events. */
        long eventsSince(Mark earlier, Sql sql) {
            return position - earlier.position > 10_000
                    ? position - earlier.position
                    : sql.number(
                            "select count(*) from waybill.outbox where position > ? and position <= ?",
                            earlier.position,
                            position);
        }
    }

    static DatabaseReading read(Sql sql) {
        List<InboxReport.Counts> inboxes = InboxReport.counts(sql);
        return new DatabaseReading(
                RelayRow.read(sql),
                DeliveryReport.read(sql),
                inboxes,
                InboxReport.problems(sql, inboxes),
                consumerTopics(sql),
                RelayRow.topics(sql),
                sql.first(
                                """
                        select pid, usename, application_name, extract(epoch from clock_timestamp() - xact_start) from pg_stat_activity
                        where xact_start is not null and backend_type = 'client backend' and pid <> pg_backend_pid()
                        order by xact_start limit 1""",
                                row -> new OpenTransaction(
                                        row.getInt(1), row.getString(2), row.getString(3), row.getDouble(4)))
                        .orElse(null));
    }

    static Map<String, Set<String>> consumerTopics(Sql sql) {
        return sql
                .list(
                        "select name, unnest(topics) from waybill.consumer",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, TreeMap::new, Collectors.mapping(Map.Entry::getValue, Collectors.toSet())));
    }

    static @Nullable SlotState slot(Sql sql, String name, double walBytesPerSecond) {
        return sql.first(
                        """
                select active, wal_status, greatest(0, pg_current_wal_lsn() - confirmed_flush_lsn), greatest(0, pg_current_wal_lsn() - restart_lsn), safe_wal_size
                from pg_replication_slots where slot_name = ?""",
                        row -> {
                            Long safe = row.getObject(5, Long.class);
                            Long left = safe == null || walBytesPerSecond <= 0
                                    ? null
                                    : Long.valueOf((long) Math.max(0, safe / walBytesPerSecond));
                            return new SlotState(
                                    name,
                                    row.getBoolean(1),
                                    row.getString(2),
                                    row.getLong(3),
                                    row.getLong(4),
                                    safe,
                                    left);
                        },
                        name)
                .orElse(null);
    }
}
