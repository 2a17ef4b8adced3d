package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.stack.Database;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class InboxListenerTest {
    private final Ledger ledger = new Ledger();

    @BeforeAll
    static void patience() {
        org.awaitility.Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    }

    @Test
    void eachConsumerAppliesEachEventOnceAndPassesOverOtherTypes() {
        ledger.kafka.send(List.of(
                ledger.event("A", 1),
                ledger.event("A", 1),
                ledger.event("A", 2, "ce_type", "Renamed"),
                ledger.event("A", 3)));
        try (var app = ledger.app()
                .withBeans(Ledger.Second.class)
                .with("spring.main.lazy-initialization", true)
                .start()) {
            ledger.awaitCommitted(4);
            ledger.kafka.send(List.of(ledger.event("A", 3), ledger.event("B", 1)));
            ledger.awaitCommitted(6);

            assertThat(ledger.effects()).containsExactly("A1", "A3", "B1");
            await().untilAsserted(() -> assertThat(ledger.effects("second")).containsExactly("A1", "A3", "B1"));
            assertThat(ledger.database.column(
                            "select distinct xmin::text from effect where consumer = 'main' and account = 'A'"))
                    .as("one transaction for the batch")
                    .hasSize(1);
        }
    }

    @Test
    void nothingIsSkippedWhileTheDatabaseIsAway(CapturedOutput log) {
        Database cluster = new Database(ledger.database.server(), "postgres");
        String name = ledger.database.name();
        try (var app = ledger.app().start()) {
            cluster.execute("alter database " + name + " allow_connections false");
            cluster.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = ?", name);
            ledger.kafka.send(List.of(ledger.event("A", 1), ledger.event("A", 2)));
            // spring-kafka's own error handler gives up after ten.
            await().until(() -> log.getOut()
                            .lines()
                            .filter(line -> line.contains("will try a batch again"))
                            .count()
                    > 10);
            assertThat(ledger.kafka.committed(ledger.topic)).isZero();

            cluster.execute("alter database " + name + " allow_connections true");
            ledger.awaitCommitted(2);
            assertThat(ledger.effects()).containsExactly("A1", "A2");
        }
    }

    @Test
    void anEventWhoseCommitFailsIsNotLost() {
        ledger.database.execute("""
                create table known (account text primary key);
                grant all on known to public;
                alter table effect add foreign key (account) references known deferrable initially deferred""");
        AtomicInteger calls = new AtomicInteger();
        ledger.trap = event -> calls.incrementAndGet();
        ledger.kafka.send(List.of(ledger.event("A", 1)));
        try (var app = ledger.app().start()) {
            await().until(() -> calls.get() >= 2);
            assertThat(ledger.effects()).isEmpty();

            ledger.database.execute("insert into known values ('A')");
            await().untilAsserted(() -> assertThat(ledger.effects()).containsExactly("A1"));
        }
    }

    @Test
    void aMissingTopicIsNamedAndUsedOnceItExists(CapturedOutput log) {
        String late = ledger.topic + "-late";
        try (var app = ledger.app().with("waybill.topics.names.account", late).start()) {
            await().until(() -> log.getOut().contains("waits for the topic " + late));
            ledger.kafka.create(late, 1, Map.of());
            var event = ledger.event("A", 1);
            ledger.kafka.send(List.of(new ProducerRecord<>(late, null, event.key(), event.value(), event.headers())));
            await().untilAsserted(() -> assertThat(ledger.effects()).containsExactly("A1"));
        }
    }

    @Test
    void theApplicationStartsWhenNoConsumerCanBeBuilt(CapturedOutput log) {
        try (var app =
                ledger.app().with("spring.kafka.bootstrap-servers", "no-port").start()) {
            await().until(() -> log.getOut().contains("will go on trying"));
            assertThat(app.isRunning()).isTrue();
        }
    }
}
