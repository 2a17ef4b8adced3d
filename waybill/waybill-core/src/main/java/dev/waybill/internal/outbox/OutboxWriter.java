package dev.waybill.internal.outbox;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.EventClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Writes events to {@code waybill.outbox}, in the caller's transaction. */
public final class OutboxWriter {
    private static final long STATEMENT_BYTES = 32 << 20;
    private static final int ROW_BYTES = 512;

    private OutboxWriter() {}

    public static void append(Sql sql, List<NewEvent> events) {
        if (events.size() == 1) {
            NewEvent event = events.get(0);
            EventClass type = event.eventClass();
            sql.execute(
                    "select waybill.append(?::uuid, ?::text, ?::text, ?::text, ?::integer, ?::text, ?::jsonb, ?::bytea)",
                    event.id(),
                    type.aggregateType(),
                    event.aggregateId(),
                    type.name(),
                    type.version(),
                    event.contentType(),
                    event.headers(),
                    event.payload());
        } else if (events.stream().mapToLong(OutboxWriter::size).sum() > STATEMENT_BYTES) {
            appendInParts(sql, events);
        } else if (!events.isEmpty()) {
            appendMany(sql, events);
        }
    }

    /** The sort is stable, so each aggregate keeps its order, and the counters are still locked in sorted order. */
    private static void appendInParts(Sql sql, List<NewEvent> events) {
        List<NewEvent> sorted = new ArrayList<>(events);
        sorted.sort(Comparator.comparing((NewEvent event) -> event.eventClass().aggregateType())
                .thenComparing(NewEvent::aggregateId));
        int from = 0;
        long bytes = 0;
        for (int to = 1; to <= sorted.size(); to++) {
            bytes += size(sorted.get(to - 1));
            if (bytes >= STATEMENT_BYTES || to == sorted.size()) {
                appendMany(sql, sorted.subList(from, to));
                from = to;
                bytes = 0;
            }
        }
    }

    private static long size(NewEvent event) {
        return (long) ROW_BYTES
                + event.payload().length
                + requireNonNullElse(event.headers(), "").length();
    }

    private static void appendMany(Sql sql, List<NewEvent> events) {
        sql.execute(
                "select waybill.append(?::uuid[], ?::text[], ?::text[], ?::text[], ?::integer[], ?::text[], ?::jsonb[], ?::bytea[])",
                Sql.array("uuid", events, NewEvent::id),
                Sql.array("text", events, event -> event.eventClass().aggregateType()),
                Sql.array("text", events, NewEvent::aggregateId),
                Sql.array("text", events, event -> event.eventClass().name()),
                Sql.array("int4", events, event -> event.eventClass().version()),
                Sql.array("text", events, NewEvent::contentType),
                Sql.array("text", events, NewEvent::headers),
                Sql.array("bytea", events, NewEvent::payload));
    }
}
