package dev.waybill.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.internal.schema.StoredSettings;
import dev.waybill.stack.ConnectorRegistration;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import io.cloudevents.CloudEvent;
import io.cloudevents.kafka.CloudEventDeserializer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Plain CDC from the shipped connector file, with no supervisor. */
@org.junit.jupiter.api.parallel.Isolated
class ConnectorTest {
    private static final Database database = TestServers.newDatabase();
    private static final TopicTool kafka = TopicTool.of(TestServers.kafka());
    private final String type = TestServers.unique("thing");

    @BeforeAll
    static void register() {
        Migrations.apply(new Db(database.dataSource()));
        StoredSettings.claimSource(new Db(database.dataSource()), "shop", null);
        new ConnectorRegistration(TestServers.connect().url(), Duration.ofSeconds(60), line -> {})
                .register(List.of(TestServers.connectorFor(database)));
    }

    @AfterAll
    static void remove() {
        Http.send("DELETE", TestServers.connect().url() + "/connectors/" + database.name() + "-outbox", "");
    }

    private List<ConsumerRecord<byte[], byte[]>> awaitRecords(int count) {
        return await().atMost(Duration.ofSeconds(60))
                .until(() -> kafka.read("outbox.event." + type), records -> records.size() >= count);
    }

    @Test
    void theCloudEventsSdkReadsTheRecords() {
        String id = database.value(
                "select waybill.publish(?, 'ключ-1', 'Made', '{\"a\":1}', '{\"tenant\":\"é\"}', 3)", type);
        var record = awaitRecords(1).get(0);
        CloudEvent event = new CloudEventDeserializer().deserialize(record.topic(), record.headers(), record.value());

        assertThat(record.key()).asString(UTF_8).isEqualTo("ключ-1");
        assertThat(TopicTool.header(record, "id")).isEqualTo(id);
        assertThat(TopicTool.header(record, "tenant")).isEqualTo("é");
        assertThat(event.getId()).isEqualTo(id);
        assertThat(event.getType()).isEqualTo("Made");
        assertThat(event.getSource()).hasToString("shop");
        assertThat(event.getSubject()).isEqualTo("ключ-1");
        assertThat(event.getDataContentType()).isEqualTo("application/json");
        assertThat(event.getExtension("sequence")).isEqualTo("0000000000000000001");
        assertThat(event.getExtension("payloadversion")).isEqualTo("3");
        assertThat(database.count("waybill.outbox where id = ?::uuid and created_at = ?", id, event.getTime()))
                .isOne();
    }

    @Test
    void payloadsArriveByteForByteAndNoHeartbeatJoinsThem() {
        byte[] noise = new byte[999_000];
        new Random(1).nextBytes(noise);
        List<byte[]> payloads = Stream.concat(
                        Stream.of(
                                        "{\"z\":null,\"a\":[],\"m\":[1,2.5],\"n\":1234567890123456789012345,\"d\":10.10}",
                                        "",
                                        " ")
                                .map(text -> text.getBytes(UTF_8)),
                        Stream.of(noise))
                .toList();
        payloads.forEach(
                payload -> database.execute("select waybill.publish(?, 'a', 'Made', ?::bytea)", type, payload));
        awaitRecords(payloads.size());
        String heartbeats = "__debezium-heartbeat." + database.name();
        int beats = kafka.read(heartbeats).size();
        await().atMost(Duration.ofSeconds(30))
                .until(() -> kafka.read(heartbeats).size() > beats);

        assertThat(awaitRecords(payloads.size()))
                .extracting(ConsumerRecord::value)
                .containsExactlyElementsOf(payloads);
    }

    @Test
    void theSlotAdvancesWhileOnlyOtherTablesAndDatabasesWrite() {
        for (Database busy : List.of(database, TestServers.newDatabase())) {
            String before = database.value("select pg_current_wal_lsn()");
            busy.execute("create table filler (bytes text); alter table filler alter bytes set storage external");
            busy.execute("insert into filler select repeat('x', 1000000) from generate_series(1, 200)");
            String after = database.value("select pg_current_wal_lsn()");

            assertThat(Long.parseLong(database.value("select ?::pg_lsn - ?::pg_lsn", after, before)))
                    .isGreaterThan(200_000_000);
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> database.count(
                                    "pg_replication_slots where database = current_database() and confirmed_flush_lsn > ?::pg_lsn",
                                    after)
                            == 1);
            busy.execute("drop table filler");
        }
    }

    @Test
    void theConnectorsRoleCanTouchNoTable() {
        assertThat(database.column("""
                select relname from pg_class where relnamespace = 'waybill'::regnamespace
                and has_table_privilege('waybill_cdc', oid, 'select, insert, update, delete')""")).isEmpty();
        assertThat(
                        database.column(
                                "select usename from pg_stat_activity where datname = current_database() and backend_type = 'walsender'"))
                .containsExactly("waybill_cdc");
    }
}
