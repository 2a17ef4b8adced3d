package dev.waybill.internal.operations;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.jdbc.AuditLog;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.operations.AuditReport.Tally;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.StoredEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Compares the outbox with what Kafka really holds. It streams both, and remembers three bits for each position.
 *
 * <p>The checkpoint is read before Kafka's end offsets, so whatever it calls delivered must lie before them.
 */
public final class Audit {
    private static final int PAGE = 10_000;

    private static final String LOOK_UP = "select " + StoredEvent.COLUMNS + """
            , (select p.position from waybill.outbox p
               where o.sequence > 1 and p.aggregate_id = o.aggregate_id and p.sequence = o.sequence - 1
                 and p.aggregate_type = o.aggregate_type and p.source = o.source) as predecessor
            , exists (select from waybill.amendment a where a.event_id = o.id) as amended
            from unnest(?::uuid[]) as wanted (id)
            cross join lateral (select * from waybill.outbox where id = wanted.id limit 1) o""";

    private final Pipeline pipeline;
    private final Db db;
    private final List<Db> inboxes;
    private final Instant since;
    private final Consumer<String> progress;

    private final BitSet seen = new BitSet();
    private final BitSet overtaken = new BitSet();
    private final BitSet resend = new BitSet();
    private final Tally missing = new Tally();
    private final Tally altered = new Tally();
    private final Tally outOfOrder = new Tally();
    private final Tally unapplied = new Tally();
    private final Tally parked = new Tally();
    private Scope scope = new Scope("", Set.of(), 0, 0, List.of(), Instant.EPOCH);
    private long records;
    private long duplicates;

    private record Scope(
            String checkpoint, Set<AggregateKey> held, long first, long last, List<String> topics, Instant oldest) {}

    private record Stored(StoredEvent event, long predecessor, boolean amended) {}

    private record Unseen(
            long position,
            String id,
            AggregateKey aggregate,
            long sequence,
            String topic,
            Instant time,
            boolean passed,
            boolean failed) {}

    public Audit(Pipeline pipeline, List<Db> inboxes, Instant since, Consumer<String> progress) {
        this.pipeline = pipeline;
        this.db = pipeline.db().withTimeout(Duration.ZERO);
        this.inboxes = inboxes;
        this.since = since;
        this.progress = progress;
    }

    public AuditReport run() {
        scope = db.call(this::scope);
        Map<String, Instant> expiries = new HashMap<>();
        try (KafkaConsumer<byte[], byte[]> reader = pipeline.requireKafka().newReader();
                Admin admin = pipeline.requireKafka().newAdmin()) {
            List<InboxAudit> consumers = inboxes.stream()
                    .map(inbox -> InboxAudit.of(inbox, new ConsumerGroups(admin)))
                    .toList();
            TopicScan scan = new TopicScan(reader);
            for (String topic : scope.topics()) {
                List<TopicPartition> partitions = scan.partitions(topic);
                AtomicReference<Instant> earliestLeft = new AtomicReference<>(Instant.EPOCH);
                for (TopicPartition partition : partitions) {
                    AtomicBoolean first = new AtomicBoolean(requireNonNullElse(
                                    reader.beginningOffsets(List.of(partition)).get(partition), 0L)
                            > 0);
                    scan.read(List.of(partition), scope.oldest(), batch -> {
                        if (!batch.isEmpty() && first.getAndSet(false)) {
                            earliestLeft.accumulateAndGet(
                                    Instant.ofEpochMilli(batch.get(0).timestamp()),
                                    (one, other) -> one.isAfter(other) ? one : other);
                        }
                        compare(batch, consumers);
                        progress.accept("read " + records + " records of Kafka");
                        return true;
                    });
                }
                expiries.put(topic, expiry(admin, topic, requireNonNull(earliestLeft.get())));
            }
        }
        return judgeUnseen(expiries);
    }

    /** One statement for the checkpoint and the holds, so that they agree. */
    private Scope scope(Sql sql) {
        List<Map.Entry<String, Optional<AggregateKey>>> state = sql.list(
                "select c::text, h.source, h.aggregate_type, h.aggregate_id from waybill.checkpoint c left join waybill.hold h on true",
                row -> Map.entry(
                        row.getString(1),
                        row.getString(2) == null ? Optional.empty() : Optional.of(AggregateKey.read(row))));
        Set<AggregateKey> held =
                state.stream().flatMap(each -> each.getValue().stream()).collect(Collectors.toSet());
        Scope found = sql.one(
                "select min(position), max(position), coalesce(array_agg(distinct topic), '{}'), coalesce(min(created_at), now()) as oldest from waybill.outbox where created_at >= ?",
                row -> new Scope(
                        state.get(0).getKey(),
                        held,
                        row.getLong(1),
                        row.getLong(2),
                        List.of((String[]) row.getArray(3).getArray()),
                        Sql.instant(row, "oldest")),
                since);
        if (found.last() - found.first() >= 400_000_000) {
            throw new IllegalArgumentException("An audit covers at most 400 million positions. Give a later --since.");
        }
        return found;
    }

    private void compare(List<ConsumerRecord<byte[], byte[]>> batch, List<InboxAudit> consumers) {
        records += batch.size();
        List<UUID> ids = batch.stream()
                .flatMap(record -> TopicScan.eventId(record).stream())
                .distinct()
                .toList();
        Map<String, Stored> stored = new HashMap<>();
        db.call(sql -> sql.list(
                        LOOK_UP,
                        row -> new Stored(StoredEvent.read(row), row.getLong(14), row.getBoolean(15)),
                        Sql.array("uuid", ids, id -> id)))
                .forEach(row -> stored.put(row.event().id(), row));
        List<InboxAudit.Copy> firstCopies = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            Stored row = TopicScan.eventId(record)
                    .map(id -> stored.get(id.toString()))
                    .orElse(null);
            if (row == null
                    || !inScope(row.event().position())
                    || !row.event().topic().equals(record.topic())) {
                continue;
            }
            StoredEvent event = row.event();
            if (seen.get(bit(event.position()))) {
                duplicates++;
                continue;
            }
            seen.set(bit(event.position()));
            firstCopies.add(new InboxAudit.Copy(
                    event, new TopicPartition(record.topic(), record.partition()), record.offset()));
            if (overtaken.get(bit(event.position()))) {
                outOfOrder.add(event, null);
            }
            if (inScope(row.predecessor())) {
                overtaken.set(bit(row.predecessor()));
            }
            if (!same(event, record)
                    && !(row.amended()
                            && amended(List.of(event.position())).stream().anyMatch(other -> same(other, record)))) {
                altered.add(event, null);
            }
        }
        consumers.forEach(inbox -> inbox.check(firstCopies, parked::add, (event, consumer) -> {
            unapplied.add(event, consumer);
            resend.set(bit(event.position()));
        }));
    }

    /** Headers that something on the way has added do not count. */
    private static boolean same(StoredEvent event, ConsumerRecord<byte[], byte[]> record) {
        ProducerRecord<byte[], byte[]> expected = event.toRecord();
        return Arrays.equals(expected.key(), record.key())
                && Arrays.equals(expected.value(), record.value())
                && Arrays.asList(record.headers().toArray())
                        .containsAll(Arrays.asList(expected.headers().toArray()));
    }

    /** The time before which the topic may have dropped records by itself. */
    private static Instant expiry(Admin admin, String topic, Instant earliestLeft) {
        return TopicChecks.settings(admin, topic)
                .map(config -> {
                    long millis = Long.parseLong(config.get("retention.ms").value());
                    Instant byTime = millis < 0 || millis > System.currentTimeMillis()
                            ? Instant.EPOCH
                            : Instant.now().minusMillis(millis);
                    return !config.get("retention.bytes").value().equals("-1") && earliestLeft.isAfter(byTime)
                            ? earliestLeft
                            : byTime;
                })
                .orElse(Instant.EPOCH);
    }

    private AuditReport judgeUnseen(Map<String, Instant> expiries) {
        long events = seen.cardinality();
        long inFlight = 0;
        long failed = 0;
        long expired = 0;
        for (int from = seen.nextClearBit(0);
                !scope.topics().isEmpty() && inScope(scope.first() + from);
                from = seen.nextClearBit(from + PAGE)) {
            List<Long> positions = IntStream.range(from, from + PAGE)
                    .filter(bit -> !seen.get(bit))
                    .mapToObj(bit -> scope.first() + bit)
                    .filter(this::inScope)
                    .toList();
            for (Unseen event : unseen(positions)) {
                events++;
                if (event.failed()) {
                    failed++;
                } else if (!event.passed() || scope.held().contains(event.aggregate())) {
                    inFlight++;
                } else if (event.time().isBefore(expiries.getOrDefault(event.topic(), Instant.EPOCH))) {
                    expired++;
                } else {
                    missing.add(event.id(), event.aggregate(), event.sequence(), null);
                    resend.set(bit(event.position()));
                }
            }
            progress.accept("checked the outbox up to position " + (scope.first() + from));
        }
        return new AuditReport(
                events,
                records,
                duplicates,
                inFlight,
                failed,
                expired,
                missing.named(),
                altered.named(),
                outOfOrder.named(),
                unapplied.named(),
                parked.named());
    }

    private List<Unseen> unseen(List<Long> positions) {
        return db.call(sql -> sql.list(
                """
                select position, id::text, source, aggregate_type, aggregate_id, sequence, topic, created_at,
                       waybill.passed((select ?::waybill.checkpoint), tx, position), state in ('failed', 'held')
                from waybill.event where position = any (?) order by position""",
                row -> new Unseen(
                        row.getLong(1),
                        row.getString(2),
                        AggregateKey.read(row),
                        row.getLong(6),
                        row.getString(7),
                        Sql.instant(row, "created_at"),
                        row.getBoolean(9),
                        row.getBoolean(10)),
                scope.checkpoint(),
                Sql.array("int8", positions, position -> position)));
    }

    /** How many events {@link #repair} would send. */
    public int repairable() {
        return resend.cardinality();
    }

    /** Resends, in order, the missing and the unapplied events that {@link #run} has found. */
    public long repair(String actor) throws InterruptedException {
        db.call(sql -> AuditLog.add(sql, actor, "repair", repairable() + " events", "Resent after an audit."));
        long sent = 0;
        try (Sender sender = new Sender(pipeline.requireKafka(), TopicSettings.DEFAULT)) {
            for (int from = resend.nextSetBit(0); from >= 0; ) {
                List<Long> positions = IntStream.iterate(from, bit -> bit >= 0, bit -> resend.nextSetBit(bit + 1))
                        .limit(2000)
                        .mapToObj(bit -> scope.first() + bit)
                        .toList();
                List<StoredEvent> page = amended(positions);
                Replay.send(sender, page);
                sent += page.size();
                from = resend.nextSetBit(bit(
                                page.isEmpty()
                                        ? positions.get(positions.size() - 1)
                                        : page.get(page.size() - 1).position())
                        + 1);
                progress.accept("resent " + sent + " events");
            }
        }
        return sent;
    }

    private List<StoredEvent> amended(List<Long> positions) {
        return db.call(sql -> sql.list(
                StoredEvent.page(
                        "select " + StoredEvent.AMENDED_COLUMNS
                                + " from waybill.outbox o left join waybill.amendment a on a.event_id = o.id where o.position = any (?) order by o.position"),
                StoredEvent::read,
                Sql.array("int8", positions, position -> position)));
    }

    private boolean inScope(long position) {
        return position > 0 && position >= scope.first() && position <= scope.last();
    }

    private int bit(long position) {
        return (int) (position - scope.first());
    }
}
