package dev.waybill.internal.operations;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.Json;
import dev.waybill.internal.wire.Wire;
import dev.waybill.operations.EventState;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds events in the outbox, and entries in the audit log. */
public record Events(Db db) {
    public static final int MAX_PAGE = 1000;
    private static final int PAYLOAD_CHARACTERS = 65_536;

    /**
     * Every condition is optional.
     *
     * @param before a position: the {@link Page#next} of the previous page
     */
    public record Query(
            @Nullable UUID id,
            @Nullable String aggregateType,
            @Nullable String aggregateId,
            @Nullable String type,
            @Nullable EventState state,
            @Nullable Long before,
            int limit) {
        public Query {
            if (limit < 1 || limit > MAX_PAGE) {
                throw new IllegalArgumentException("limit must be from 1 to " + MAX_PAGE + ".");
            }
            if (!Stream.of(aggregateType, aggregateId, type).allMatch(text -> text == null || Wire.isName(text))) {
                throw new IllegalArgumentException(
                        "An aggregate's type and ID, and an event's type, have 1 to 255 characters and no NUL.");
            }
        }
    }

    public record Summary(
            long position,
            UUID id,
            Instant time,
            String aggregateType,
            String aggregateId,
            long sequence,
            String type,
            String topic,
            String state,
            int bytes) {}

    /**
     * What an event carries.
     *
     * @param payload UTF-8 as text and other bytes in hex, cut at 65,536 characters
     */
    public record Content(String contentType, int version, JsonNode headers, String payload, boolean truncated) {}

    public record Page(List<Summary> events, @Nullable Long next) {}

    public record LogEntry(long id, Instant at, String actor, String action, String subject, String detail) {}

    public static EventState state(String text) {
        return Stream.of(EventState.values())
                .filter(state -> state.name().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("state must be pending, delivered, failed or held."));
    }

    public static Optional<UUID> id(String text) {
        return Optional.of(text.strip()).filter(Wire::isUuid).map(UUID::fromString);
    }

    /** Newest first. A search by type alone may read many rows, and gives up after 10 s. */
    public Page search(Query query) {
        Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
        conditions.put("id = ?", query.id());
        conditions.put("aggregate_type = ?", query.aggregateType());
        conditions.put(
                "aggregate_id = any (?)",
                query.aggregateId() == null ? null : Sql.array("text", spellings(query.aggregateId()), text -> text));
        conditions.put("lower(event_type) = lower(?)", query.type());
        conditions.put("position < ?", requireNonNullElse(query.before(), Long.MAX_VALUE));
        EventState state = query.state();
        if (state != null) {
            conditions.put("state = ?" + narrowing(state), state.name().toLowerCase(Locale.ROOT));
        }
        conditions.values().removeIf(Objects::isNull);
        List<Summary> found = db.transaction(sql -> {
            sql.execute("set local statement_timeout = '10s'; set local jit = off");
            return sql.list(
                    "select position, id, created_at, aggregate_type, aggregate_id, sequence, event_type, topic, state, octet_length(payload) from waybill.event where "
                            + String.join(" and ", conditions.keySet()) + " order by position desc limit "
                            + (query.limit() + 1),
                    row -> new Summary(
                            row.getLong(1),
                            row.getObject(2, UUID.class),
                            Sql.instant(row, "created_at"),
                            row.getString(4),
                            row.getString(5),
                            row.getLong(6),
                            row.getString(7),
                            row.getString(8),
                            row.getString(9),
                            row.getInt(10)),
                    conditions.values().toArray());
        });
        return found.size() > query.limit()
                ? new Page(
                        found.subList(0, query.limit()),
                        found.get(query.limit() - 1).position())
                : new Page(found, null);
    }

    /** A UUID may be pasted in capitals. */
    static List<String> spellings(String aggregateId) {
        return List.of(aggregateId, id(aggregateId).map(UUID::toString).orElse(aggregateId.strip()));
    }

    /** Keeps a search for the rare states away from the delivered rows. */
    private static String narrowing(EventState state) {
        String held =
                "select o.position from waybill.hold h join waybill.outbox o on o.aggregate_id = h.aggregate_id and o.sequence >= h.next_sequence";
        return switch (state) {
            case DELIVERED -> "";
            case PENDING ->
                " and position >= (select min(p) from (select waybill.unpassed(10000) union all " + held
                        + ") as open (p))";
            case FAILED, HELD -> " and position = any (array(" + held + "))";
        };
    }

    public Optional<Content> content(UUID id) {
        return db.call(sql -> sql.first(
                "select content_type, payload_version, coalesce(headers, '{}')::text, left(payload, ?), length(payload) > ? from waybill.outbox_text where id = ?",
                row -> new Content(
                        row.getString(1),
                        row.getInt(2),
                        Json.MAPPER.readTree(row.getString(3)),
                        row.getString(4),
                        row.getBoolean(5)),
                PAYLOAD_CHARACTERS,
                PAYLOAD_CHARACTERS,
                id));
    }

    /** Newest first; of one action, if given. */
    public List<LogEntry> log(@Nullable String action, int limit) {
        return db.call(sql -> sql.list(
                "select * from waybill.audit_log where action = coalesce(?, action) order by id desc limit ?",
                row -> new LogEntry(
                        row.getLong("id"),
                        Sql.instant(row, "at"),
                        row.getString("actor"),
                        row.getString("action"),
                        row.getString("subject"),
                        row.getString("detail")),
                action,
                limit));
    }
}
