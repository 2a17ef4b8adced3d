package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** The statements on {@code waybill.parked} for one consumer. Whoever changes a row holds its aggregate's lock. */
record ParkedTable(Sql sql, String consumer) {

    private static final String SAME_AGGREGATE =
            "(p.consumer, p.aggregate_id, p.aggregate_type, p.source) = (a.consumer, a.aggregate_id, a.aggregate_type, a.source)";
    private static final String AGGREGATES =
            "(select ?::text collate \"C\", * from unnest(?::text[], ?::text[], ?::text[])) as a (consumer, source, aggregate_type, aggregate_id)";

    /** A parked row that may be tried now. */
    record Turn(Reason reason, int attempts) {}

    record Parking(
            Incoming event,
            Obstacle obstacle,
            int attempts,
            @Nullable Duration retryIn) {}

    /** The first rows of the aggregates whose first row is due. Takes no lock, so {@link #turns} must confirm them. */
    List<Incoming> due(@Nullable String typeHeader) {
        return sql.list(
                """
                select * from (
                    select p.*, sum(coalesce(octet_length(p.payload), 0)) over (
                        order by a.id, p.sequence, p.id rows between unbounded preceding and 1 preceding) as bytes_before
                    from (select a.id, a.consumer, a.source, a.aggregate_type, a.aggregate_id from waybill.parked a
                          where a.consumer = ? and a.retry_at <= now()
                            and a.id = (select id from waybill.parked p where %1$s order by sequence, id limit 1)
                          order by a.retry_at limit 200) a
                    cross join lateral (select * from waybill.parked p where %1$s order by sequence, id limit 100) p
                    order by a.id, p.sequence, p.id limit 500) as queue
                where coalesce(bytes_before, 0) < 8000000""".formatted(SAME_AGGREGATE),
                row -> Incoming.of(record(row), typeHeader)
                        .parkedAs(
                                row.getLong("id"),
                                row.getObject("event_id", UUID.class),
                                AggregateKey.read(row),
                                row.getLong("sequence")),
                consumer);
    }

    /** Those of the rows that still exist, and that wait for neither a later time nor an operator. */
    Map<Long, Turn> turns(List<Incoming> events) {
        Map<Long, Turn> turns = new HashMap<>();
        if (!events.isEmpty()) {
            sql.list(
                            "select id, upper(reason), attempts from waybill.parked where id = any (?) and (reason = 'waiting' or retry_at <= clock_timestamp())",
                            row -> Map.entry(row.getLong(1), new Turn(Reason.valueOf(row.getString(2)), row.getInt(3))),
                            Sql.array("int8", events, Incoming::parkedId))
                    .forEach(turn -> turns.put(turn.getKey(), turn.getValue()));
        }
        return turns;
    }

    /** Tells each sequencer whether its aggregate has parked rows, and which one outside {@code except} is first in the way. */
    void findObstacles(Map<AggregateKey, Sequencer> aggregates, Set<Long> except) {
        if (!sql.test("select exists (select from waybill.parked where consumer = ?)", consumer)) {
            return;
        }
        Set<AggregateKey> keys = aggregates.keySet();
        sql.list(
                """
                select a.source, a.aggregate_type, a.aggregate_id, o.sequence, o.id
                from %2$s
                cross join lateral (select from waybill.parked p where %1$s limit 1) as some_row
                left join lateral (select sequence, id from waybill.parked p
                                   where %1$s and (reason <> 'waiting' or sequence = 0) and id <> all (?)
                                   order by sequence, id limit 1) o on true""".formatted(SAME_AGGREGATE, AGGREGATES),
                row -> {
                    Sequencer sequencer = requireNonNull(aggregates.get(AggregateKey.read(row)));
                    sequencer.foundParked(
                            row.getObject(5) == null ? null : new Sequencer.Place(row.getLong(4), row.getLong(5)));
                    return sequencer;
                },
                consumer,
                Sql.array("text", keys, AggregateKey::source),
                Sql.array("text", keys, AggregateKey::type),
                Sql.array("text", keys, AggregateKey::id),
                Sql.array("int8", except, id -> id));
    }

    /** Adds rows in the given order, or gives existing ones their new reason. */
    void park(List<Parking> all) {
        if (all.isEmpty()) {
            return;
        }
        sql.execute(
                """
                insert into waybill.parked (consumer, retry_at, event_id, source, aggregate_type, aggregate_id, sequence, event_type, payload_version,
                                            reason, attempts, error, topic, partition, kafka_offset, key, payload, headers)
                select ?, clock_timestamp() + retry_in * interval '1 millisecond', event_id, source, aggregate_type, aggregate_id, sequence,
                       event_type, payload_version, reason, attempts, error, topic, partition, kafka_offset, key, payload, headers
                from unnest(?::bigint[], ?::uuid[], ?::text[], ?::text[], ?::text[], ?::bigint[], ?::text[], ?::integer[], ?::text[],
                            ?::integer[], ?::text[], ?::text[], ?::integer[], ?::bigint[], ?::bytea[], ?::bytea[], ?::text[])
                    with ordinality as e (retry_in, event_id, source, aggregate_type, aggregate_id, sequence, event_type, payload_version, reason,
                                          attempts, error, topic, partition, kafka_offset, key, payload, headers, n)
                order by n
                on conflict (event_id, consumer) do update
                set reason = excluded.reason, attempts = excluded.attempts, error = excluded.error, retry_at = excluded.retry_at""",
                consumer,
                Sql.array(
                        "int8",
                        all,
                        each -> each.retryIn() == null ? null : each.retryIn().toMillis()),
                Sql.array("uuid", all, each -> each.event().id()),
                Sql.array("text", all, each -> each.event().aggregate().source()),
                Sql.array("text", all, each -> each.event().aggregate().type()),
                Sql.array("text", all, each -> each.event().aggregate().id()),
                Sql.array("int8", all, each -> each.event().sequence()),
                Sql.array("text", all, each -> each.event().type()),
                Sql.array("int4", all, each -> each.event().version()),
                Sql.array("text", all, each -> each.obstacle().reason().column()),
                Sql.array("int4", all, Parking::attempts),
                Sql.array("text", all, each -> each.obstacle().error()),
                Sql.array("text", all, each -> each.event().record().topic()),
                Sql.array("int4", all, each -> each.event().record().partition()),
                Sql.array("int8", all, each -> each.event().record().offset()),
                Sql.array("bytea", all, each -> each.event().record().key()),
                Sql.array("bytea", all, each -> each.event().record().value()),
                Sql.array("text", all, each -> encode(each.event().record().headers())));
    }

    /** Gives rows that are due a later time, or none. */
    int putOff(List<Long> ids, @Nullable Duration delay) {
        return ids.isEmpty()
                ? 0
                : sql.execute(
                        "update waybill.parked set retry_at = clock_timestamp() + ?::bigint * interval '1 millisecond' where id = any (?) and retry_at is not null",
                        delay,
                        Sql.array("int8", ids, id -> id));
    }

    void remove(List<Long> ids) {
        if (!ids.isEmpty()) {
            sql.execute("delete from waybill.parked where id = any (?)", Sql.array("int8", ids, id -> id));
        }
    }

    /** Makes each aggregate's first row due, if it only waited and its turn has come. Returns how many. */
    int release(Collection<AggregateKey> keys) {
        return keys.isEmpty()
                ? 0
                : sql.execute(
                        """
                update waybill.parked set retry_at = now() where id = any (array(
                    select head.id from %2$s
                    cross join lateral (select id, reason, sequence, retry_at from waybill.parked p where %1$s order by sequence, id limit 1) head
                    where head.reason = 'waiting' and head.retry_at is null
                      and head.sequence <= 1 + coalesce((select last_sequence from waybill.inbox_sequence p where %1$s), 0)))""".formatted(SAME_AGGREGATE, AGGREGATES),
                        consumer,
                        Sql.array("text", keys, AggregateKey::source),
                        Sql.array("text", keys, AggregateKey::type),
                        Sql.array("text", keys, AggregateKey::id));
    }

    /** Makes due what this instance can handle and an earlier one could not. Setting only the time needs no aggregate's lock. */
    void releaseForThisCode(Collection<Handler> handlers, boolean startAtFirstSeen) {
        sql.execute(
                """
                update waybill.parked set retry_at = now() where id = any (array(
                    select id from waybill.parked a
                    where consumer = ? and retry_at is null
                      and ((reason = 'too_new' and exists (select from unnest(?::text[], ?::integer[]) as h (type, version)
                                                           where h.type = event_type and h.version >= payload_version))
                           or (? and reason = 'waiting' and sequence > 0
                               and id = (select id from waybill.parked p where %1$s order by sequence, id limit 1)
                               and (select last_sequence from waybill.inbox_sequence p where %1$s) = 0))
                    for update skip locked))""".formatted(SAME_AGGREGATE),
                consumer,
                Sql.array("text", handlers, handler -> handler.event().name()),
                Sql.array("int4", handlers, handler -> handler.event().version()),
                startAtFirstSeen);
    }

    /** Counts failures and what waits behind them, up to a limit. */
    long countFailures(int limit) {
        return sql.number("""
                select count(*) from (
                    select from (select distinct consumer, aggregate_id, aggregate_type, source from waybill.parked
                                 where consumer = ? and reason <> 'waiting') a
                    join waybill.parked p on %s limit ?) as counted""".formatted(SAME_AGGREGATE), consumer, limit);
    }

    private static String encode(Headers headers) {
        List<List<byte @Nullable []>> pairs = new ArrayList<>();
        headers.forEach(header -> pairs.add(Arrays.asList(header.key().getBytes(UTF_8), header.value())));
        return Json.MAPPER.writeValueAsString(pairs);
    }

    private static Headers decode(String json) {
        Headers headers = new RecordHeaders();
        for (byte[][] pair : Json.MAPPER.readValue(json, byte[][][].class)) {
            headers.add(new String(pair[0], UTF_8), pair[1]);
        }
        return headers;
    }

    static ConsumerRecord<byte[], byte[]> record(ResultSet row) throws SQLException {
        return new ConsumerRecord<>(
                row.getString("topic"),
                row.getInt("partition"),
                row.getLong("kafka_offset"),
                ConsumerRecord.NO_TIMESTAMP,
                TimestampType.NO_TIMESTAMP_TYPE,
                ConsumerRecord.NULL_SIZE,
                ConsumerRecord.NULL_SIZE,
                row.getBytes("key"),
                row.getBytes("payload"),
                decode(row.getString("headers")),
                Optional.empty());
    }
}
