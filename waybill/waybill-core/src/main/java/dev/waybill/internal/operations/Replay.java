package dev.waybill.internal.operations;

import dev.waybill.internal.jdbc.AuditLog;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.wire.StoredEvent;
import dev.waybill.operations.Selection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends delivered events again. Others are left to the relay, which they must not overtake. */
public record Replay(Db db, KafkaClients kafka, TopicSettings topics) {

    private record Condition(String sql, List<Object> parameters) {}

    /** How many events are chosen, and between which positions they lie. */
    public record Range(long events, long after, long last) {}

    private static Condition condition(Selection selection) {
        Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
        conditions.put("o.created_at >= ?", selection.from());
        conditions.put("o.created_at < ?", selection.until());
        conditions.put("o.aggregate_type = ?", selection.aggregateType());
        conditions.put("o.aggregate_id = ?", selection.aggregateId());
        conditions.put(
                "o.id = any (?)", selection.ids().isEmpty() ? null : Sql.array("uuid", selection.ids(), id -> id));
        conditions.values().removeIf(Objects::isNull);
        return new Condition(
                "o.state = 'delivered' and " + String.join(" and ", conditions.keySet()),
                new ArrayList<>(conditions.values()));
    }

    public Range find(Selection selection) {
        Condition condition = condition(selection);
        return db.withTimeout(Duration.ZERO)
                .call(sql -> sql.one(
                        "select count(*), min(position) - 1, max(position) from waybill.event o where "
                                + condition.sql(),
                        row -> new Range(row.getLong(1), row.getLong(2), row.getLong(3)),
                        condition.parameters().toArray()));
    }

    /** Tells {@code progress} the number sent so far. */
    public long run(Selection selection, String actor, LongConsumer progress) {
        Condition condition = condition(selection);
        Range range = find(selection);
        String query = StoredEvent.page("select " + StoredEvent.AMENDED_COLUMNS
                + " from waybill.event o left join waybill.amendment a on a.event_id = o.id where " + condition.sql()
                + " and o.position > ? and o.position <= ? order by o.position");
        db.call(sql -> AuditLog.add(sql, actor, "replay", range.events() + " events", selection.toString()));
        long sent = 0;
        try (Sender sender = new Sender(kafka, topics)) {
            for (long after = range.after(); after < range.last(); ) {
                Object[] parameters = Stream.concat(condition.parameters().stream(), Stream.of(after, range.last()))
                        .toArray();
                List<StoredEvent> page = db.call(sql -> sql.list(query, StoredEvent::read, parameters));
                send(sender, page);
                after = page.isEmpty()
                        ? range.last()
                        : page.get(page.size() - 1).position();
                sent += page.size();
                progress.accept(sent);
            }
            return sent;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The replay was interrupted after " + sent + " events.", e);
        }
    }

    static void send(Sender sender, List<StoredEvent> page) throws InterruptedException {
        Optional<Sender.Refusal<StoredEvent>> refusal =
                sender.send(page).values().stream().findFirst();
        if (refusal.isPresent()) {
            throw new IllegalStateException("Stopped at event "
                    + refusal.get().event().id() + ". " + refusal.get().error());
        }
    }
}
