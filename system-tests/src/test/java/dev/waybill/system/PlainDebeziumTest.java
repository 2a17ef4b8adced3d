package dev.waybill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.waybill.AggregateId;
import dev.waybill.EventSerializer;
import dev.waybill.EventType;
import dev.waybill.Received;
import dev.waybill.internal.Backoff;
import dev.waybill.internal.inbox.Decoder;
import dev.waybill.internal.inbox.Handler;
import dev.waybill.internal.inbox.Inbox;
import dev.waybill.internal.inbox.InboxObserver;
import dev.waybill.internal.inbox.InboxSettings;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The inbox on the records of a textbook Debezium outbox, with Connect's default JSON converter. */
@org.junit.jupiter.api.parallel.Isolated
class PlainDebeziumTest {

    @EventType(name = "Shipped", aggregate = "parcel")
    record Shipped(@AggregateId String parcel, BigDecimal weight) {}

    @Test
    void itsRecordsAreConsumedOnce() {
        Database database = TestServers.newDatabase();
        database.execute("""
                create table outbox (id uuid primary key, aggregatetype text, aggregateid text, type text, payload jsonb);
                insert into outbox values (gen_random_uuid(), 'parcel', 'p1', 'Shipped', '{"parcel":"p1","weight":1.10}');
                grant select on outbox to waybill_cdc;
                create publication plain for table outbox""");
        ConnectorFile connector = TestServers.connectorFor(database);
        connector
                .config()
                .keySet()
                .removeIf(name -> !name.matches(
                        "name|connector.class|plugin.name|slot.name|topic.prefix|database.*|topic.creation.default.*"));
        connector
                .config()
                .putAll(Map.of(
                        "publication.name",
                        "plain",
                        "table.include.list",
                        "public.outbox",
                        "transforms",
                        "outbox",
                        "transforms.outbox.type",
                        "io.debezium.transforms.outbox.EventRouter",
                        "transforms.outbox.table.fields.additional.placement",
                        "type:header:eventType",
                        "key.converter",
                        "org.apache.kafka.connect.json.JsonConverter",
                        "value.converter",
                        "org.apache.kafka.connect.json.JsonConverter"));
        String url = TestServers.connect().url() + "/connectors";
        assertThat(Http.send("POST", url, connector.toJson()).status()).isEqualTo(201);
        TopicTool kafka = TopicTool.of(TestServers.kafka());
        var records = await().atMost(Duration.ofSeconds(60))
                .until(() -> kafka.read("outbox.event.parcel"), read -> !read.isEmpty());
        Http.send("DELETE", url + "/" + connector.name(), "");

        Db db = new Db(database.dataSource());
        Migrations.apply(db);
        List<Received<?>> handled = new ArrayList<>();
        Handler handler =
                new Handler(EventClass.of(Shipped.class), "outbox.event.parcel", false, List.of(), handled::addAll);
        InboxSettings settings = new InboxSettings(
                1,
                new Backoff(Duration.ZERO, Duration.ZERO),
                10,
                Duration.ZERO,
                Duration.ofDays(1),
                false,
                "eventType");
        Inbox inbox = new Inbox(
                "c",
                new Decoder(List.of(handler), List.of(), EventSerializer.json()),
                settings,
                db,
                work -> db.transaction(sql -> {
                    work.accept(sql);
                    return sql;
                }),
                InboxObserver.NONE);
        inbox.accept(records);
        inbox.accept(records);

        assertThat(handled)
                .extracting(
                        Received::event,
                        Received::aggregateId,
                        received -> received.id().toString())
                .containsExactly(tuple(
                        new Shipped("p1", new BigDecimal("1.10")), "p1", database.value("select id from outbox")));
    }
}
