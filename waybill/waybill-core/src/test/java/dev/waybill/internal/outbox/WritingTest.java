package dev.waybill.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.AggregateId;
import dev.waybill.EventSerializer;
import dev.waybill.EventType;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.internal.schema.StoredSettings;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java and the SQL way into the outbox accept and refuse the same events. */
class WritingTest {
    private static final Database database = TestServers.newDatabase();
    private static final Db db = new Db(database.dataSource());
    private final String id = TestServers.unique("aggregate-");

    @EventType(name = "Blob", aggregate = "blob")
    record Blob(@AggregateId String id, int size) {}

    record Wrapped(UUID value) {}

    @EventType(name = "Typed", aggregate = "blob")
    record Typed(@AggregateId Wrapped id) {}

    @EventType(name = "E", aggregate = "")
    record Empty(@AggregateId String id) {}

    @EventType(name = "E", aggregate = "a b")
    record Space(@AggregateId String id) {}

    @EventType(name = "E", aggregate = "a$1")
    record Dollar(@AggregateId String id) {}

    @EventType(name = "E", aggregate = "bestellübersicht")
    record Umlaut(@AggregateId String id) {}

    private static final String FIFTY = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";

    @EventType(name = "E", aggregate = FIFTY + FIFTY + FIFTY + FIFTY + FIFTY)
    record Lengthy(@AggregateId String id) {}

    private static final EventSerializer ZEROS = new EventSerializer() {
        @Override
        public String contentType() {
            return "application/octet-stream";
        }

        @Override
        public byte[] serialize(Object event) {
            return new byte[((Blob) event).size()];
        }

        @Override
        public <T> T deserialize(byte[] payload, Class<T> type) {
            throw new UnsupportedOperationException();
        }
    };

    @BeforeAll
    static void migrate() {
        Migrations.apply(db);
    }

    private static void append(List<NewEvent> events) {
        db.transaction(sql -> {
            OutboxWriter.append(sql, events);
            return 0;
        });
    }

    private static NewEvent blob(String id, int size) {
        return NewEvent.of(new Blob(id, size), Map.of(), ZEROS);
    }

    @ParameterizedTest
    @ValueSource(classes = {Empty.class, Space.class, Dollar.class, Umlaut.class, Lengthy.class})
    void anAggregateTypeThatCannotNameATopicIsRefused(Class<?> event) {
        String type = event.getAnnotation(EventType.class).aggregate();
        assertThatThrownBy(() -> EventClass.of(event)).hasMessageContaining("cannot name a Kafka topic");
        assertThatThrownBy(() -> database.execute("select waybill.publish(?, 'a', 'E', '{}')", type))
                .hasMessageContaining("aggregate_type names a Kafka topic");
        if (!type.isEmpty()) {
            assertThatThrownBy(() -> database.execute(
                            "select waybill.append(gen_random_uuid(), ?, 'a', 'E', 1, 'c', null, '')", type))
                    .hasMessageContaining("outbox_topic_is_valid");
        }
    }

    @Test
    void theSizeLimitCountsBytesOfPayloadKeyAndHeaders() {
        String key = "ключ";
        Map<String, String> headers = Map.of("é", "値");
        int fits = 1_000_000 - 8 - 2 - 3;
        String publish = "select waybill.publish('blob', ?, 'Blob', ?::bytea, '{\"é\":\"値\"}')";

        append(List.of(NewEvent.of(new Blob(key, fits), headers, ZEROS)));
        database.execute(publish, key, new byte[fits]);
        assertThatThrownBy(() -> NewEvent.of(new Blob(key, fits + 1), headers, ZEROS))
                .hasMessageContaining("1000001 bytes");
        assertThatThrownBy(() -> database.execute(publish, key, new byte[fits + 1]))
                .hasMessageContaining("1000001 bytes");
        assertThatThrownBy(() -> database.execute(
                        "select waybill.append(gen_random_uuid(), 'blob', 'k', 'E', 1, 'c', null, ?)",
                        (Object) new byte[1_000_000]))
                .hasMessageContaining("outbox_event_fits_a_kafka_record");

        assertThat(database.column("select sequence from waybill.outbox where aggregate_id = ? order by 1", key))
                .containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id",
                "ID",
                "Content-Type",
                "ce_id",
                "CE_other",
                "",
                FIFTY + FIFTY + FIFTY + FIFTY + FIFTY + "123456"
            })
    void aReservedOrUnfitHeaderNameIsRefused(String name) {
        assertThatThrownBy(() -> NewEvent.of(new Blob(id, 1), Map.of(name, "x"), ZEROS))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> database.execute(
                        "select waybill.publish('a', 'a', 'E', '{}', jsonb_build_object(?::text, 'x'))", name))
                .hasMessageContaining("headers must be");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\0b", "\uD800", FIFTY + FIFTY + FIFTY + FIFTY + FIFTY + "123456"})
    void anIdThatCannotBeStoredUnchangedIsRefused(String bad) {
        assertThatThrownBy(() -> blob(bad, 1)).hasMessageContaining("@AggregateId");
    }

    @Test
    void aWrappedIdGivesItsValue() {
        UUID value = UUID.randomUUID();
        assertThat(EventClass.of(Typed.class).aggregateId(new Typed(new Wrapped(value))))
                .isEqualTo(value.toString());
    }

    @Test
    void javaAndSqlWritersShareOneSequenceInTheOrderOfPositions() {
        append(List.of(blob(id, 1), blob(id + "x", 1), blob(id, 2)));
        UUID fromSql = UUID.fromString(database.value("select waybill.publish('blob', ?, 'Blob', 'abc')", id));
        append(List.of(blob(id, 4)));

        assertThat(database.column(
                        "select sequence || ':' || length(payload) from waybill.outbox where aggregate_id = ? order by position",
                        id))
                .containsExactly("1:1", "2:2", "3:3", "4:4");
        assertThat(fromSql.version()).isEqualTo(7);
        assertThat(fromSql.variant()).isEqualTo(2);
        assertThat(database.value("select payload from waybill.outbox_text where id = ?", fromSql))
                .isEqualTo("abc");
    }

    @Test
    void aTransactionTooLargeForOneStatementKeepsEachAggregatesOrder() {
        append(IntStream.range(0, 80)
                .mapToObj(n -> blob(id + "/" + n % 2, 900_000 + n))
                .toList());

        assertThat(database.column(
                        "select length(payload) - 900000 from waybill.outbox where aggregate_id = ? order by sequence",
                        id + "/1"))
                .isEqualTo(
                        IntStream.range(0, 40).mapToObj(n -> "" + (2 * n + 1)).toList());
    }

    @Test
    void aRouteAppliesToEveryWriterUntilItIsWithdrawn() {
        StoredSettings.declareRoutes(db, "app", Map.of("routed", "elsewhere"));
        StoredSettings.declareRoutes(db, "neighbour", Map.of());
        database.execute("select waybill.publish('routed', ?, 'E', '{}')", id);
        StoredSettings.declareRoutes(db, "app", Map.of());
        database.execute("select waybill.publish('routed', ?, 'E', '{}')", id);

        assertThat(database.column("select topic from waybill.outbox where aggregate_id = ? order by position", id))
                .containsExactly("elsewhere", "outbox.event.routed");
    }

    @Test
    void rowsCannotBeUpdated() {
        assertThatThrownBy(() -> database.execute("update waybill.outbox set payload = ''"))
                .hasMessageContaining("append-only");
    }
}
