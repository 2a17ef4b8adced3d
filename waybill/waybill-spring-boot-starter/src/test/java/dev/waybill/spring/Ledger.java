package dev.waybill.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.waybill.InboxListener;
import dev.waybill.spring.Accounts.Deposited;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.springframework.jdbc.core.JdbcTemplate;

/** A consuming application whose effects are rows of a table, with a topic and consumer names of its own. */
final class Ledger {
    final Database database = TestServers.newDatabase();
    final String topic = TestServers.unique("accounts");
    final TopicTool kafka;

    /** Runs in each handler call, after the effect is written. */
    volatile Consumer<Deposited> trap = event -> {};

    Ledger(TopicTool kafka, int partitions) {
        this.kafka = kafka;
        kafka.create(topic, partitions, Map.of());
        database.execute(
                "create table effect (n serial, consumer text, account text, amount bigint); grant all on effect, effect_n_seq to public");
    }

    Ledger() {
        this(TopicTool.of(TestServers.kafka()), 1);
    }

    TestApp app() {
        return new TestApp(database)
                .with("spring.kafka.bootstrap-servers", kafka.settings().get("bootstrap.servers"))
                .with("spring.kafka.consumer.heartbeat-interval", "200ms")
                .with("spring.datasource.hikari.connection-timeout", 250)
                .with("waybill.topics.names.account", topic)
                .with("group", topic)
                .withBeans(this, Main.class);
    }

    record Main(Ledger ledger, JdbcTemplate jdbc) {
        @InboxListener("${group}")
        void on(Deposited event) {
            jdbc.update(
                    "insert into effect (consumer, account, amount) values ('main', ?, ?)",
                    event.account(),
                    event.amount());
            ledger.trap.accept(event);
        }
    }

    record Second(JdbcTemplate jdbc) {
        @InboxListener("${group}-second")
        void on(Deposited event) {
            jdbc.update(
                    "insert into effect (consumer, account, amount) values ('second', ?, ?)",
                    event.account(),
                    event.amount());
        }
    }

    /** An event as a relay would send it. Its amount is its sequence number. */
    ProducerRecord<byte[], byte[]> event(String account, long sequence, String... otherHeaders) {
        Map<String, String> headers = new HashMap<>(Map.of(
                "ce_id",
                UUID.nameUUIDFromBytes((account + "/" + sequence).getBytes(UTF_8))
                        .toString(),
                "ce_source",
                "bank",
                "ce_type",
                "Deposited",
                "ce_subject",
                account,
                "ce_aggregatetype",
                "account",
                "ce_time",
                Instant.parse("2026-01-01T00:00:00Z").plusSeconds(sequence).toString(),
                "ce_sequence",
                Long.toString(sequence),
                "ce_payloadversion",
                "1"));
        for (int i = 0; i < otherHeaders.length; i += 2) {
            headers.put(otherHeaders[i], otherHeaders[i + 1]);
        }
        String payload = "{\"account\":\"" + account + "\",\"amount\":" + sequence + ",\"addedLater\":true}";
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, account.getBytes(UTF_8), payload.getBytes(UTF_8));
        headers.forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        return record;
    }

    /** The main consumer's effects in their order, as in "A1". */
    List<String> effects() {
        return effects("main");
    }

    List<String> effects(String consumer) {
        return database.column("select account || amount from effect where consumer = ? order by n", consumer);
    }

    void awaitCommitted(long offsets) {
        await().atMost(Duration.ofSeconds(60)).until(() -> kafka.committed(topic), committed -> committed == offsets);
    }
}
