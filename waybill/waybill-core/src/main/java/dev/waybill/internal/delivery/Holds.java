package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.kafka.Sender.Refusal;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.StoredEvent;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The aggregates whose events wait behind one that Kafka refused.
 *
 * <p>Batches skip them, so a hold may go only when no event that the checkpoint has passed is left behind it. Every
 * change takes a new checkpoint token: a relay that skipped events for a hold cannot save that work after the hold is gone.
 */
public final class Holds {
    private static final Logger log = LoggerFactory.getLogger(Holds.class);

    private static final String BEHIND = """
            o.aggregate_id = h.aggregate_id and o.aggregate_type = h.aggregate_type and o.source = h.source
            and o.sequence >= h.next_sequence and waybill.passed((select c from waybill.checkpoint c), o.tx, o.position)
            """;

    /** The lease is checked so that a former owner cannot keep taking the token from the present one. */
    private static final String CLAIM = """
            with due as (
                update waybill.hold set retry_wanted = false, retry_at = least(retry_at, now())
                where (aggregate_id, aggregate_type, source) in (
                    select aggregate_id, aggregate_type, source from waybill.hold
                    where (retry_wanted or retry_at <= now()) and (select owner from waybill.relay) = ?
                      and (select system_id from waybill.checkpoint) = waybill.system_id()
                    order by retry_at limit 1000)
                returning *)
            select (select token from waybill.checkpoint) as token, source, aggregate_type, aggregate_id from due
            where set_config('synchronous_commit', 'off', true) = 'off'""";

    private static final String KEYS =
            "(h.source, h.aggregate_type, h.aggregate_id) in (select * from unnest(?::text[], ?::text[], ?::text[]))";

    private static final String EVENTS = StoredEvent.page(
            "select " + StoredEvent.AMENDED_COLUMNS + """
            from waybill.hold h
            cross join lateral (select * from waybill.outbox o where\s""" + BEHIND + """
                                order by o.sequence limit 500) o
            left join waybill.amendment a on a.event_id = o.id
            where\s""" + KEYS + " order by o.position");

    /**
     * A refused event waits 1 s, then twice as long each time up to a minute, less up to half as jitter. One whose
     * topic is closed to us waits 2 s, so that it flows soon after the topic is mended.
     */
    private static final String SAVE = """
            with fence as (
                update waybill.checkpoint set token = gen_random_uuid()
                where token = ? and set_config('synchronous_commit', 'off', true) = 'off' returning token
            ), saved as (
                insert into waybill.hold as h (source, aggregate_type, aggregate_id, next_sequence, last_error, topic_error,
                                               attempts, failed_at, retry_at)
                select source, type, id, sequence, error, topic_error, (error is not null)::int, case when error is not null then now() end,
                       now() + ((error is not null)::int + 2 * (topic_error is not null)::int) * interval '1 second'
                from fence, unnest(?::text[], ?::text[], ?::text[], ?::bigint[], ?::text[], ?::text[])
                    as next (source, type, id, sequence, error, topic_error)
                on conflict (aggregate_id, aggregate_type, source) do update
                set next_sequence = excluded.next_sequence, last_error = excluded.last_error, topic_error = excluded.topic_error,
                    attempts = excluded.attempts + case when h.next_sequence = excluded.next_sequence then h.attempts else 0 end,
                    failed_at = case when h.next_sequence = excluded.next_sequence then coalesce(h.failed_at, excluded.failed_at)
                                     else excluded.failed_at end,
                    retry_at = case when h.next_sequence = excluded.next_sequence and excluded.last_error is not null
                                    then now() + least(2 ^ least(h.attempts, 6), 60) * (1 - random() / 2) * interval '1 second'
                                    else excluded.retry_at end)
            select token from fence""";

    private static final String RELEASE =
            """
            with fence as (
                update waybill.checkpoint set token = gen_random_uuid()
                where token = ? and set_config('synchronous_commit', 'off', true) = 'off' returning token)
            delete from waybill.hold h using fence
            where\s""" + KEYS + " and not exists (select from waybill.outbox o where " + BEHIND + ")";

    private final Db db;
    private final UUID owner;

    /** Holds whose time has come, and the first page of the events behind them. */
    public record Due(UUID token, List<AggregateKey> aggregates, List<StoredEvent> events) {}

    private record Next(
            AggregateKey aggregate, long sequence, @Nullable Refusal<StoredEvent> refusal) {
        @Nullable
        String error(boolean blameless) {
            return refusal != null && refusal.blameless() == blameless ? refusal.error() : null;
        }
    }

    public Holds(Db db, UUID owner) {
        this.db = db;
        this.owner = owner;
    }

    public Optional<Due> due() {
        return db.call(sql -> {
            List<Map.Entry<UUID, AggregateKey>> claimed = sql.list(
                    CLAIM, row -> Map.entry(row.getObject("token", UUID.class), AggregateKey.read(row)), owner);
            if (claimed.isEmpty()) {
                return Optional.empty();
            }
            List<AggregateKey> keys = claimed.stream().map(Map.Entry::getValue).toList();
            List<StoredEvent> events = sql.list(
                    EVENTS,
                    StoredEvent::read,
                    Sql.array("text", keys, AggregateKey::source),
                    Sql.array("text", keys, AggregateKey::type),
                    Sql.array("text", keys, AggregateKey::id));
            return Optional.of(new Due(claimed.get(0).getKey(), keys, events));
        });
    }

    /** Holds the aggregates of refused events. Returns the checkpoint's new token; empty if the given one was stale. */
    public Optional<UUID> place(UUID token, Map<AggregateKey, Refusal<StoredEvent>> refusals) {
        refusals.values().stream()
                .map(refusal -> (refusal.blameless()
                                ? "Events wait for their topic. "
                                : "Event " + refusal.event().id() + " has failed, and holds back its aggregate. ")
                        + refusal.error())
                .distinct()
                .forEach(log::error);
        return save(token, List.of(), refusals);
    }

    /** Moves each hold past what was sent, and removes those that have nothing left behind them. */
    public void advance(Due due, Map<AggregateKey, Refusal<StoredEvent>> refusals) {
        List<AggregateKey> keys = due.aggregates();
        save(due.token(), due.events(), refusals)
                .ifPresent(token -> db.execute(
                        RELEASE,
                        token,
                        Sql.array("text", keys, AggregateKey::source),
                        Sql.array("text", keys, AggregateKey::type),
                        Sql.array("text", keys, AggregateKey::id)));
    }

    private Optional<UUID> save(UUID token, List<StoredEvent> sent, Map<AggregateKey, Refusal<StoredEvent>> refusals) {
        Map<AggregateKey, Next> byAggregate = new HashMap<>();
        sent.forEach(
                event -> byAggregate.put(event.aggregate(), new Next(event.aggregate(), event.sequence() + 1, null)));
        refusals.forEach((aggregate, refusal) ->
                byAggregate.put(aggregate, new Next(aggregate, refusal.event().sequence(), refusal)));
        Collection<Next> all = byAggregate.values();
        return db.call(sql -> sql.first(
                SAVE,
                row -> row.getObject(1, UUID.class),
                token,
                Sql.array("text", all, next -> next.aggregate().source()),
                Sql.array("text", all, next -> next.aggregate().type()),
                Sql.array("text", all, next -> next.aggregate().id()),
                Sql.array("int8", all, Next::sequence),
                Sql.array("text", all, next -> next.error(false)),
                Sql.array("text", all, next -> next.error(true))));
    }
}
