package dev.waybill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.InboxListener;
import dev.waybill.internal.wire.Json;
import dev.waybill.stack.Database;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.transaction.support.TransactionTemplate;

/** Consumers on one thread, whose handler inserts a row for each event. Each run has a new group and a new database. */
record InboxBench(Rig rig) {

    /** What the three listeners share. */
    abstract static class Listener {
        Arrivals arrivals = new Arrivals(0, 0);
        JdbcTemplate jdbc = new JdbcTemplate();
        TransactionTemplate transactions = new TransactionTemplate();

        @Autowired
        void use(JdbcTemplate template, TransactionTemplate transactionTemplate) {
            jdbc = template;
            transactions = transactionTemplate;
        }

        void apply(Payload event) {
            jdbc.update("insert into effect values (?)", event.n());
            arrivals.arrived(Integer.parseInt(event.n()));
        }
    }

    static final class PerEvent extends Listener {
        @KafkaListener(topics = "${topic}", groupId = "${spring.application.name}")
        void on(ConsumerRecord<String, String> record) {
            UUID id =
                    UUID.fromString(new String(record.headers().lastHeader("id").value(), UTF_8));
            transactions.executeWithoutResult(status -> {
                if (jdbc.update("insert into processed values (?) on conflict do nothing", id) == 1) {
                    apply(Json.MAPPER.readValue(record.value(), Payload.class));
                }
            });
        }
    }

    static final class Single extends Listener {
        @InboxListener("${spring.application.name}")
        void on(Payload event) {
            apply(event);
        }
    }

    static final class Lists extends Listener {
        @InboxListener("${spring.application.name}")
        void on(List<Payload> events) {
            jdbc.update("insert into effect select unnest(?::text[])", (Object)
                    events.stream().map(Payload::n).toArray(String[]::new));
            events.forEach(event -> arrivals.arrived(Integer.parseInt(event.n())));
        }
    }

    void run() {
        measure("@KafkaListener, a transaction per event", PerEvent::new, rig.size(5000));
        measure("Waybill, single-event handler", Single::new, rig.size(25_000));
        measure("Waybill, list handler", Lists::new, rig.size(50_000));
    }

    private void measure(String name, Supplier<Listener> listeners, int count) {
        WaybillContender source = new WaybillContender(rig, WaybillContender.Kind.POLLING);
        new RelayBench(rig).drain(source, count);
        source.remove();
        rig.results.add("Inbox", name, "events/s", rig.runs(() -> {
            Database database = rig.newDatabase();
            new JdbcTemplate(database.dataSource())
                    .execute("create table effect (n text); create table processed (id uuid primary key)");
            Listener listener = listeners.get();
            listener.arrivals = new Arrivals(0, count);
            ConfigurableApplicationContext application = rig.application(
                    database,
                    Map.of(
                            "waybill.enabled",
                            !(listener instanceof PerEvent),
                            "waybill.relay.enabled",
                            false,
                            "waybill.topics.names.measured",
                            source.topic,
                            "topic",
                            source.topic,
                            "spring.kafka.consumer.auto-offset-reset",
                            "earliest"),
                    listener);
            double rate = listener.arrivals.await().perSecond();
            Rig.require("each event has one effect", () -> database.count("effect") == count);
            application.close();
            return rate;
        }));
    }
}
