package dev.waybill.internal.operations;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.StoredEvent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Compares records with the inboxes of one database. The offsets were read first: a consumer commits an offset only
 * after its inbox has the event, so an event below it must be there.
 */
record InboxAudit(Db db, Map<String, Set<String>> topics, Map<String, Map<TopicPartition, Long>> committed) {

    record Copy(StoredEvent event, TopicPartition partition, long offset) {}

    static InboxAudit of(Db db, ConsumerGroups groups) {
        Map<String, Set<String>> topics = db.call(DatabaseReading::consumerTopics);
        return new InboxAudit(db, topics, groups.committed(topics.keySet()));
    }

    /** An ID that retention has removed still counts as applied, by its aggregate's sequence. */
    void check(List<Copy> copies, BiConsumer<StoredEvent, String> parked, BiConsumer<StoredEvent, String> unapplied) {
        committed.forEach((consumer, offsets) -> {
            List<StoredEvent> read = copies.stream()
                    .filter(copy -> topics.getOrDefault(consumer, Set.of())
                                    .contains(copy.partition().topic())
                            && copy.offset() < offsets.getOrDefault(copy.partition(), 0L))
                    .map(Copy::event)
                    .toList();
            if (read.isEmpty()) {
                return;
            }
            db.call(sql -> sql.list(
                            """
                    select n, parked from (
                        select n, (select true from waybill.parked p where p.event_id = e.id and p.consumer = c.name) as parked,
                               coalesce((select true from waybill.inbox i where i.consumer = c.name and i.event_id = e.id),
                                        (select e.sequence <= s.last_sequence from waybill.inbox_sequence s
                                         where (s.aggregate_id, s.aggregate_type, s.source, s.consumer) = (e.aggregate_id, e.type, e.source, c.name)), false) as known
                        from (select ?::text collate "C" as name) c,
                             unnest(?::uuid[], ?::text[], ?::text[], ?::text[], ?::bigint[]) with ordinality as e (id, source, type, aggregate_id, sequence, n)) as checked
                    where parked or not known""",
                            row -> Map.entry(read.get(row.getInt(1) - 1), row.getBoolean(2)),
                            consumer,
                            Sql.array("uuid", read, StoredEvent::id),
                            Sql.array("text", read, event -> event.aggregate().source()),
                            Sql.array("text", read, event -> event.aggregate().type()),
                            Sql.array("text", read, event -> event.aggregate().id()),
                            Sql.array("int8", read, StoredEvent::sequence)))
                    .forEach(found -> (found.getValue() ? parked : unapplied).accept(found.getKey(), consumer));
        });
    }
}
