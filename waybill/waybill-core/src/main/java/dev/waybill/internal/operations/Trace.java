package dev.waybill.internal.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.Causes;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.jdbc.SqlFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Follows events from the outbox through Kafka into inboxes. */
public record Trace(Pipeline pipeline, List<Db> otherInboxes, Duration searchLimit) {
    private static final int MOST_EVENTS = 100;

    /**
     * One thing that has happened to an event.
     *
     * @param step written, pending, failed, held, amended, delivered, read, applied, parked or skipped
     */
    public record Step(
            String step,
            @Nullable Instant at,
            String detail,
            @Nullable Integer partition,
            @Nullable Long offset) {
        Step(String step, @Nullable Instant at, String detail) {
            this(step, at, detail, null, null);
        }
    }

    /**
     * All that is known of one event.
     *
     * @param event null for one that only an inbox knows
     */
    public record Timeline(UUID id, Events.@Nullable Summary event, List<Step> steps) {}

    /**
     * Returns a timeline for each event.
     *
     * @param text an event's ID, or an aggregate's, of which the last 100 events are followed
     */
    public List<Timeline> follow(String text) {
        Events events = new Events(pipeline.db());
        Optional<UUID> id = Events.id(text);
        List<Events.Summary> found = new ArrayList<>(
                id.isEmpty()
                        ? List.of()
                        : events.search(new Events.Query(id.get(), null, null, null, null, null, 1))
                                .events());
        if (found.isEmpty()) {
            found.addAll(events.search(new Events.Query(null, null, text, null, null, null, MOST_EVENTS))
                    .events());
            Collections.reverse(found);
        }
        if (found.isEmpty()) {
            return id
                    .map(foreign -> new Timeline(foreign, null, inInboxes(foreign)))
                    .filter(timeline -> !timeline.steps().isEmpty())
                    .stream()
                    .toList();
        }
        Map<UUID, List<Step>> inKafka = new HashMap<>();
        String unlocated = locate(found, inKafka);
        return found.stream()
                .map(event -> {
                    List<Step> steps = new ArrayList<>(inOutbox(event));
                    List<Step> copies = inKafka.get(event.id());
                    if (copies != null) {
                        steps.addAll(copies);
                    } else if (event.state().equals("delivered")) {
                        steps.add(new Step("delivered", null, "by the checkpoint; " + unlocated));
                    } else if (event.state().equals("pending")) {
                        steps.add(new Step("pending", null, "not yet known to be in Kafka"));
                    }
                    steps.addAll(inInboxes(event.id()));
                    return new Timeline(event.id(), event, steps);
                })
                .toList();
    }

    private List<Step> inOutbox(Events.Summary event) {
        List<Step> steps = new ArrayList<>(List.of(
                new Step("written", event.time(), "position " + event.position() + ", " + event.bytes() + " bytes")));
        steps.addAll(pipeline.db()
                .call(sql -> sql.list(
                        """
                select e.state, h.failed_at, 'event ' || h.next_sequence || ', attempt ' || h.attempts || ': ' || h.last_error
                from waybill.event e join waybill.hold h using (aggregate_id, aggregate_type, source)
                where e.id = ? and e.state in ('failed', 'held')
                union all
                select 'amended', null, case when payload is null then 'discarded by an operator' else 'corrected by an operator' end
                from waybill.amendment where event_id = ?""",
                        row -> new Step(row.getString(1), Sql.instantOrNull(row, "failed_at"), row.getString(3)),
                        event.id(),
                        event.id())));
        return steps;
    }

    /** Fills in the first copy of each event, and returns what to say of those that it has not found. */
    private String locate(List<Events.Summary> events, Map<UUID, List<Step>> copies) {
        if (pipeline.kafka() == null) {
            return "Kafka's address is not known";
        }
        long deadline = System.nanoTime() + searchLimit.toNanos();
        try (KafkaConsumer<byte[], byte[]> reader = pipeline.requireKafka().newReader();
                Admin admin = pipeline.requireKafka().newAdmin()) {
            TopicScan scan = new TopicScan(reader);
            ConsumerGroups groups = new ConsumerGroups(admin);
            var committed = groups.committed(
                    groups.reading(events.stream().map(Events.Summary::topic).collect(Collectors.toSet()))
                            .keySet());
            for (List<Events.Summary> ofTopic : events.stream()
                    .collect(Collectors.groupingBy(Events.Summary::topic))
                    .values()) {
                Set<UUID> wanted =
                        ofTopic.stream().map(Events.Summary::id).collect(Collectors.toCollection(HashSet::new));
                List<TopicPartition> partitions =
                        new ArrayList<>(scan.partitions(ofTopic.get(0).topic()));
                // The key's own partition first. The others matter only if the topic has gained partitions since.
                Collections.rotate(
                        partitions,
                        partitions.isEmpty()
                                ? 0
                                : -(Utils.toPositive(Utils.murmur2(
                                                ofTopic.get(0).aggregateId().getBytes(UTF_8)))
                                        % partitions.size()));
                for (TopicPartition partition : partitions) {
                    if (wanted.isEmpty() || System.nanoTime() - deadline > 0) {
                        break;
                    }
                    scan.read(List.of(partition), ofTopic.get(0).time(), records -> {
                        records.forEach(record -> TopicScan.eventId(record)
                                .filter(wanted::remove)
                                .ifPresent(id -> copies.put(id, steps(record, committed))));
                        return !wanted.isEmpty() && System.nanoTime() - deadline < 0;
                    });
                }
            }
            return System.nanoTime() - deadline > 0
                    ? "the search of the topic ran out of time"
                    : "it is not in the topic now (see: waybill audit)";
        } catch (KafkaException e) {
            return "Kafka does not answer: " + Causes.brief(e);
        }
    }

    private static List<Step> steps(
            ConsumerRecord<byte[], byte[]> record, Map<String, Map<TopicPartition, Long>> committed) {
        List<Step> steps = new ArrayList<>();
        steps.add(new Step(
                "delivered",
                Instant.ofEpochMilli(record.timestamp()),
                record.topic() + ", partition " + record.partition() + ", offset " + record.offset(),
                record.partition(),
                record.offset()));
        committed.forEach((group, offsets) -> {
            if (offsets.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L) > record.offset()) {
                steps.add(new Step("read", null, "by the group " + group));
            }
        });
        return steps;
    }

    private List<Step> inInboxes(UUID id) {
        List<Step> steps = new ArrayList<>();
        for (Db inbox :
                Stream.concat(Stream.of(pipeline.db()), otherInboxes.stream()).toList()) {
            try {
                steps.addAll(inbox.call(sql -> sql.list(
                        """
                        select case when p.id is not null then 'parked' when s.actor is not null then 'skipped' else 'applied' end,
                               coalesce(s.at, i.received_at) as at,
                               'by ' || c.name || coalesce(', as ' || p.state || coalesce(': ' || split_part(p.error, E'\\n', 1), ''), ', on the word of ' || s.actor, '')
                        from waybill.consumer c
                        join waybill.inbox i on i.consumer = c.name and i.event_id = ?
                        left join waybill.parked_event p on p.consumer = c.name and p.event_id = i.event_id
                        left join lateral (select actor, at from waybill.audit_log where action = 'skip-parked' and subject = i.event_id::text
                                           and starts_with(detail, 'Consumer ' || c.name || ',') limit 1) s on true
                        order by c.name""", row -> new Step(row.getString(1), Sql.instant(row, "at"), row.getString(3)), id)));
            } catch (SqlFailure e) {
                steps.add(new Step("unknown", null, "a consumer's database cannot be read: " + Causes.brief(e)));
            }
        }
        return steps;
    }
}
