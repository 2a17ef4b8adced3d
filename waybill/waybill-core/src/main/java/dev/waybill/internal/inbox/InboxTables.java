package dev.waybill.internal.inbox;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.AggregateKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** The statements on {@code waybill.inbox} and {@code waybill.inbox_sequence}, in one transaction of one consumer. */
record InboxTables(Sql sql, String consumer) {

    /**
     * Every writer of an aggregate's state takes this lock first, unparking too: otherwise one thread could park 2
     * while another commits 1, and 2 would be stranded. Sorted, so that batches cannot deadlock here.
     *
     * <p>A new row (its xmax is 0) gets the values that it is expected to end with, which usually saves its second write.
     */
    Map<AggregateKey, Sequencer> lock(Map<AggregateKey, Sequencer.Mark> expected) {
        Map<AggregateKey, Sequencer> locked = new HashMap<>();
        Set<Map.Entry<AggregateKey, Sequencer.Mark>> all = expected.entrySet();
        sql.list(
                        """
                insert into waybill.inbox_sequence as s (consumer, source, aggregate_type, aggregate_id, last_sequence, last_time)
                select ?, * from unnest(?::text[], ?::text[], ?::text[], ?::bigint[], ?::timestamptz[]) as a (source, type, id, sequence, time)
                order by id collate "C", type collate "C", source collate "C"
                on conflict (aggregate_id, aggregate_type, source, consumer) do update set last_sequence = s.last_sequence
                returning source, aggregate_type, aggregate_id, first_sequence, last_sequence,
                          case when xmax <> 0 then last_time end as last_time, xmax = 0""",
                        row -> {
                            AggregateKey key = AggregateKey.read(row);
                            return Map.entry(
                                    key,
                                    row.getBoolean(7)
                                            ? Sequencer.ofNewAggregate(requireNonNull(expected.get(key)))
                                            : new Sequencer(
                                                    row.getLong(4),
                                                    row.getLong(5),
                                                    Sql.instantOrNull(row, "last_time")));
                        },
                        consumer,
                        Sql.array("text", all, each -> each.getKey().source()),
                        Sql.array("text", all, each -> each.getKey().type()),
                        Sql.array("text", all, each -> each.getKey().id()),
                        Sql.array("int8", all, each -> each.getValue().sequence()),
                        Sql.array(
                                "text",
                                all,
                                each -> Objects.toString(each.getValue().time(), null)))
                .forEach(entry -> locked.put(entry.getKey(), entry.getValue()));
        return locked;
    }

    Sequencer lock(AggregateKey aggregate) {
        return requireNonNull(
                lock(Map.of(aggregate, new Sequencer.Mark(0, null))).get(aggregate));
    }

    /** Records the IDs, and returns those that are new. Waits for another transaction that holds one of them. */
    Set<UUID> claim(List<Incoming> events) {
        return events.isEmpty()
                ? new HashSet<>()
                : new HashSet<>(sql.list(
                        """
                insert into waybill.inbox (consumer, event_id) select ?, id from unnest(?::uuid[]) as id order by id
                on conflict do nothing returning event_id""", row -> row.getObject(1, UUID.class), consumer, Sql.array("uuid", events, Incoming::id)));
    }

    /** An upsert, because its index look-ups do not depend on the planner's statistics. */
    void save(Map<AggregateKey, Sequencer> aggregates) {
        Set<Map.Entry<AggregateKey, Sequencer>> all = aggregates.entrySet();
        if (!all.isEmpty()) {
            sql.execute(
                    """
                    insert into waybill.inbox_sequence (consumer, source, aggregate_type, aggregate_id, first_sequence, last_sequence, last_time)
                    select ?, * from unnest(?::text[], ?::text[], ?::text[], ?::bigint[], ?::bigint[], ?::timestamptz[])
                    on conflict (aggregate_id, aggregate_type, source, consumer) do update
                    set first_sequence = excluded.first_sequence, last_sequence = excluded.last_sequence, last_time = excluded.last_time""",
                    consumer,
                    Sql.array("text", all, each -> each.getKey().source()),
                    Sql.array("text", all, each -> each.getKey().type()),
                    Sql.array("text", all, each -> each.getKey().id()),
                    Sql.array("int8", all, each -> each.getValue().first()),
                    Sql.array("int8", all, each -> each.getValue().last()),
                    Sql.array(
                            "text",
                            all,
                            each -> Objects.toString(each.getValue().lastTime(), null)));
        }
    }

    /** Removes a batch of old IDs, and of the rows that served only as locks. Returns whether more may be due. */
    boolean removeOld(Duration retention) {
        int ids = sql.execute("""
                delete from waybill.inbox where ctid = any (array(
                    select ctid from waybill.inbox i
                    where consumer = ? and received_at < now() - ? * interval '1 millisecond'
                      and not exists (select from waybill.parked p where p.event_id = i.event_id and p.consumer = i.consumer)
                    order by received_at limit 1000 for update skip locked))""", consumer, retention);
        int locks = sql.execute("""
                delete from waybill.inbox_sequence where ctid = any (array(
                    select ctid from waybill.inbox_sequence where consumer = ? and source = '' limit 1000 for update skip locked))""", consumer);
        return ids == 1000 || locks == 1000;
    }
}
