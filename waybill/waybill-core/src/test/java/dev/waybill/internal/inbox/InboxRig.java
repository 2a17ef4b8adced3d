package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.AggregateId;
import dev.waybill.EventSerializer;
import dev.waybill.EventType;
import dev.waybill.Received;
import dev.waybill.Upcaster;
import dev.waybill.internal.Backoff;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.internal.wire.Json;
import dev.waybill.operations.InboxOperations;
import dev.waybill.operations.ParkedEvent;
import dev.waybill.operations.Problem;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import tools.jackson.databind.JsonNode;

/** A consumer on plain JDBC whose effects are rows of a table. An event's number is its sequence. */
final class InboxRig {
    private static final HikariDataSource pool = new HikariDataSource();
    static final Database database = TestServers.newDatabase();
    static final Db db = new Db(pool);

    static {
        pool.setDataSource(database.dataSource());
        Migrations.apply(db);
        db.execute("create table effect (n serial, consumer text, event text)");
    }

    @EventType(name = "Up", aggregate = "thing")
    record Up(@AggregateId String key, long number) {}

    @EventType(name = "Down", aggregate = "thing", version = 3)
    record Down(@AggregateId String key, long number) {}

    final String consumer = TestServers.unique("consumer");
    final InboxOperations operations = new JdbcInboxOperations(db);
    static final ThreadLocal<Sql> transaction = new ThreadLocal<>();

    /** Each call's events, whether or not they were committed. */
    final List<List<String>> calls = new CopyOnWriteArrayList<>();

    /** Runs in the handler for each event, such as "A1", after its effect is written. */
    volatile Consumer<String> trap = event -> {};

    boolean lists;
    boolean firstSeen;
    int maxAttempts = 3;
    int maxParked = 10_000;
    Duration retryDelay = Duration.ZERO;
    String typeHeader;
    List<Class<?>> types = List.of(Up.class, Down.class);
    List<Upcaster> upcasters = List.of();
    private final AtomicLong offsets = new AtomicLong();

    /** Like a new instance of the application. */
    Inbox inbox() {
        List<Handler> handlers = types.stream()
                .map(type -> new Handler(
                        EventClass.of(type),
                        "things",
                        lists,
                        List.of(UnsupportedOperationException.class),
                        this::handle))
                .toList();
        InboxSettings settings = new InboxSettings(
                maxAttempts,
                new Backoff(retryDelay, retryDelay),
                maxParked,
                Duration.ZERO,
                Duration.ofDays(30),
                firstSeen,
                typeHeader);
        Transactions transactions = work -> db.transaction(sql -> {
            transaction.set(sql);
            work.accept(sql);
            return sql;
        });
        Inbox inbox = new Inbox(
                consumer,
                new Decoder(handlers, upcasters, EventSerializer.json()),
                settings,
                db,
                transactions,
                InboxObserver.NONE);
        inbox.releaseForThisCode();
        return inbox;
    }

    private void handle(List<Received<?>> events) {
        List<String> names = events.stream()
                .map(received -> {
                    JsonNode json = Json.MAPPER.valueToTree(received.event());
                    return json.path("key").asString() + json.path("number").asString();
                })
                .toList();
        calls.add(names);
        for (String name : names) {
            transaction.get().execute("insert into effect (consumer, event) values (?, ?)", consumer, name);
            trap.accept(name);
        }
    }

    static UUID id(String event) {
        return UUID.nameUUIDFromBytes(event.getBytes(UTF_8));
    }

    /** "A1" is the first event of aggregate A. A header whose value is null is left out. */
    ConsumerRecord<byte[], byte[]> event(String name, String... otherHeaders) {
        return event(
                name,
                ("{\"key\":\"" + name.charAt(0) + "\",\"number\":" + name.substring(1) + "}").getBytes(UTF_8),
                otherHeaders);
    }

    ConsumerRecord<byte[], byte[]> event(String name, byte[] payload, String... otherHeaders) {
        Map<String, String> headers = new HashMap<>(Map.of(
                "ce_id",
                id(name).toString(),
                "ce_source",
                "shop",
                "ce_type",
                "Up",
                "ce_aggregatetype",
                "thing",
                "ce_subject",
                name.substring(0, 1),
                "ce_sequence",
                name.substring(1),
                "ce_time",
                Instant.parse("2026-01-01T00:00:00Z")
                        .plusSeconds(Long.parseLong(name.substring(1)))
                        .toString()));
        for (int i = 0; i < otherHeaders.length; i += 2) {
            headers.put(otherHeaders[i], otherHeaders[i + 1]);
        }
        ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>(
                "things", 0, offsets.getAndIncrement(), name.substring(0, 1).getBytes(UTF_8), payload);
        headers.forEach((header, value) -> record.headers().add(header, value == null ? null : value.getBytes(UTF_8)));
        return record;
    }

    /** Delivers one batch of names or records, and then what is due. */
    @SuppressWarnings("unchecked")
    void deliver(Object... events) {
        Inbox inbox = inbox();
        assertThat(inbox.accept(Stream.of(events)
                        .map(event ->
                                event instanceof String name ? event(name) : (ConsumerRecord<byte[], byte[]>) event)
                        .toList()))
                .isTrue();
        drain();
    }

    void drain() {
        Inbox inbox = inbox();
        for (int rounds = 0; inbox.retryDue(); rounds++) {
            assertThat(rounds).as("retries come to an end").isLessThan(1000);
        }
    }

    void failOn(String event, RuntimeException failure) {
        trap = name -> {
            if (name.equals(event)) {
                throw failure;
            }
        };
    }

    List<String> effects() {
        return db.call(sql ->
                sql.list("select event from effect where consumer = ? order by n", row -> row.getString(1), consumer));
    }

    List<ParkedEvent> parked() {
        return operations.parked(100_000).stream()
                .filter(event -> event.consumer().equals(consumer))
                .toList();
    }

    /** As in "A1 FAILED". */
    List<String> reasons() {
        return parked().stream()
                .map(event -> event.aggregateId() + event.sequence() + " " + event.reason())
                .toList();
    }

    List<Problem> problems() {
        return operations.problems().stream()
                .filter(problem -> problem.detail().contains(consumer + " "))
                .toList();
    }
}
