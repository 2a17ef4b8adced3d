package dev.waybill.internal.inbox;

import dev.waybill.internal.jdbc.AuditLog;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.operations.Gap;
import dev.waybill.operations.InboxOperations;
import dev.waybill.operations.ParkedEvent;
import dev.waybill.operations.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operations change only the database. A running consumer finds the rows that they make due. */
public record JdbcInboxOperations(Db db) implements InboxOperations {

    private record Row(
            long id,
            AggregateKey aggregate,
            long sequence,
            String state,
            String origin,
            @Nullable Instant time) {}

    @Override
    public List<ParkedEvent> parked(int limit) {
        return list("order by reason = 'waiting', id limit ?", limit);
    }

    /** Those that an operator can retry or skip; with the given IDs, unless there are none. */
    public List<ParkedEvent> failures(List<UUID> ids, @Nullable String consumer, int limit) {
        return list(
                "where reason <> 'waiting' and (? or event_id = any (?)) and consumer = coalesce(?, consumer) order by id limit ?",
                ids.isEmpty(),
                Sql.array("uuid", ids, id -> id),
                consumer,
                limit);
    }

    private List<ParkedEvent> list(String choice, @Nullable Object... parameters) {
        return db.call(sql -> sql.list(
                "select consumer, event_id, aggregate_type, aggregate_id, sequence, event_type, state, attempts, error, parked_at, retry_at,"
                        + " topic, partition, kafka_offset from waybill.parked_event " + choice,
                row -> new ParkedEvent(
                        row.getString("consumer"),
                        row.getObject("event_id", UUID.class),
                        row.getString("aggregate_type"),
                        row.getString("aggregate_id"),
                        row.getLong("sequence"),
                        row.getString("event_type"),
                        ParkedEvent.Reason.valueOf(row.getString("state").toUpperCase(Locale.ROOT)),
                        row.getInt("attempts"),
                        row.getString("error"),
                        Sql.instant(row, "parked_at"),
                        Sql.instantOrNull(row, "retry_at"),
                        origin(row)),
                parameters));
    }

    @Override
    public List<Gap> gaps(int limit) {
        return db.call(sql -> InboxReport.gaps(sql, null, false, limit));
    }

    @Override
    public List<Problem> problems() {
        return db.call(sql -> InboxReport.problems(sql, InboxReport.counts(sql)));
    }

    @Override
    public void retry(String consumer, UUID eventId, String actor) {
        change(consumer, eventId, actor, "retry-parked", (sql, row) -> {
            requireFailure(row, eventId);
            sql.execute("update waybill.parked set retry_at = now() where id = ?", row.id());
        });
    }

    @Override
    public void skip(String consumer, UUID eventId, String actor) {
        change(consumer, eventId, actor, "skip-parked", (sql, row) -> {
            requireFailure(row, eventId);
            new ParkedTable(sql, consumer).remove(List.of(row.id()));
            moveSequence(sql, consumer, row, sequencer -> {
                Instant time = Stream.of(sequencer.lastTime(), row.time())
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
                return row.sequence() == sequencer.last() + 1
                        ? new Sequencer(sequencer.first(), row.sequence(), time)
                        : sequencer;
            });
        });
    }

    @Override
    public void skipGap(String consumer, UUID eventId, String actor) {
        change(
                consumer,
                eventId,
                actor,
                "skip-gap",
                (sql, row) -> moveSequence(sql, consumer, row, sequencer -> {
                    boolean first = sql.test(
                            """
                    select ? = (select id from waybill.parked where (consumer, aggregate_id, aggregate_type, source) = (?, ?, ?, ?)
                                order by sequence, id limit 1)""",
                            row.id(),
                            consumer,
                            row.aggregate().id(),
                            row.aggregate().type(),
                            row.aggregate().source());
                    if (!first || row.sequence() <= sequencer.last() + 1) {
                        throw new IllegalArgumentException("Event " + eventId + " is not the first one after a gap.");
                    }
                    return new Sequencer(row.sequence(), row.sequence() - 1, sequencer.lastTime());
                }));
    }

    private static void requireFailure(Row row, UUID eventId) {
        if (row.state().equals("behind") || row.state().equals("early")) {
            throw new IllegalArgumentException(
                    "Event " + eventId + " only waits for earlier events of its aggregate. Deal with those.");
        }
    }

    private static void moveSequence(Sql sql, String consumer, Row row, UnaryOperator<Sequencer> move) {
        InboxTables inbox = new InboxTables(sql, consumer);
        inbox.save(Map.of(row.aggregate(), move.apply(inbox.lock(row.aggregate()))));
        new ParkedTable(sql, consumer).release(List.of(row.aggregate()));
    }

    /** Reads the row again under its aggregate's lock, since a retry may have applied it meanwhile. */
    private void change(String consumer, UUID eventId, String actor, String action, BiConsumer<Sql, Row> work) {
        db.transaction(sql -> {
            new InboxTables(sql, consumer).lock(find(sql, consumer, eventId).aggregate());
            Row row = find(sql, consumer, eventId);
            work.accept(sql, row);
            return AuditLog.add(
                    sql,
                    actor,
                    action,
                    eventId,
                    "Consumer " + consumer + ", parked as " + row.state() + ", from " + row.origin() + ".");
        });
    }

    private static Row find(Sql sql, String consumer, UUID eventId) {
        return sql.first(
                        "select * from waybill.parked_event where event_id = ? and consumer = ?",
                        row -> new Row(
                                row.getLong("id"),
                                AggregateKey.read(row),
                                row.getLong("sequence"),
                                row.getString("state"),
                                origin(row),
                                Incoming.of(ParkedTable.record(row), null).time()),
                        eventId,
                        consumer)
                .orElseThrow(() ->
                        new IllegalArgumentException("Consumer " + consumer + " has no parked event " + eventId + "."));
    }

    private static String origin(ResultSet row) throws SQLException {
        return row.getString("topic") + "/" + row.getInt("partition") + "@" + row.getLong("kafka_offset");
    }
}
