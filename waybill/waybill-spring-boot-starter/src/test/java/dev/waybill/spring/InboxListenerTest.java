package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.InboxListener;
import dev.waybill.Received;
import dev.waybill.operations.InboxOperations;
import dev.waybill.operations.ParkedEvent;
import dev.waybill.stack.Database;
import jakarta.persistence.EntityManagerFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.MDC;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;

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
            assertThat(log.getOut()).doesNotContain("parked event");
        }
    }

    @Test
    void anEventWhoseCommitFailsIsNotLost() {
        ledger.database.execute("""
                create table known (account text primary key);
                grant all on known to public;
                alter table effect add foreign key (account) references known deferrable initially deferred""");

        ledger.kafka.send(List.of(ledger.event("A", 1)));
        try (var app = ledger.app().start()) {
            ledger.awaitCommitted(1);
            assertThat(app.getBean(InboxOperations.class).parked(10))
                    .singleElement()
                    .extracting(ParkedEvent::error)
                    .asString()
                    .contains("foreign key");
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

    @Test
    void aPausedConsumerTakesNothingMoreAndLeavesTheOtherConsumerAlone(CapturedOutput log) {
        ledger.trap = event -> assertThat(event.account()).isNotEqualTo("A");
        ledger.kafka.send(List.of(ledger.event("A", 1)));
        try (var app = ledger.app()
                .withBeans(Ledger.Second.class)
                .with("waybill.inbox.max-parked", 1)
                .start()) {
            ledger.awaitCommitted(1);
            ledger.kafka.send(List.of(ledger.event("B", 1)));
            await().until(() -> log.getOut().contains("Consumer " + ledger.topic + " pauses"));
            await().untilAsserted(() -> assertThat(ledger.effects("second")).containsExactly("A1", "B1"));
            assertThat(ledger.effects()).isEmpty();

            InboxOperations operations = app.getBean(InboxOperations.class);
            operations.skip(ledger.topic, operations.parked(1).get(0).eventId(), "ann");
            ledger.awaitCommitted(2);
            assertThat(ledger.effects()).containsExactly("B1");
        }
    }

    @Test
    void aHandlerThatOutlastsThePollIntervalTakesEffectOnce() {
        AtomicInteger calls = new AtomicInteger();
        // It goes on only when the partition has moved, and its new owner waits for this very transaction.
        ledger.trap = event -> {
            if (calls.incrementAndGet() == 1) {
                await().until(() -> ledger.database.count(
                                "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                        > 0);
            }
        };
        ledger.kafka.send(List.of(ledger.event("A", 1)));
        try (var app = ledger.app()
                .with("waybill.inbox.concurrency", 2)
                .with("spring.kafka.consumer.max-poll-interval", "2s")
                .start()) {
            ledger.awaitCommitted(1);
            ledger.kafka.send(List.of(ledger.event("A", 2)));
            ledger.awaitCommitted(2);
        }
        assertThat(ledger.effects()).containsExactly("A1", "A2");
        assertThat(calls).hasValue(2);
    }

    @Test
    void whenATopicGainsPartitionsThousandsOfEarlyEventsAreAppliedInSequence(CapturedOutput log) {
        BiFunction<Integer, LongStream, List<ProducerRecord<byte[], byte[]>>> onPartition =
                (partition, sequences) -> sequences
                        .boxed()
                        .flatMap(n -> IntStream.range(0, 20).mapToObj(account -> ledger.event("a" + account + "-", n)))
                        .map(event -> new ProducerRecord<>(
                                event.topic(), partition, event.key(), event.value(), event.headers()))
                        .toList();
        try (var app = ledger.app()
                .with("waybill.inbox.max-parked", 100)
                .with("waybill.inbox.concurrency", 2)
                .with("spring.kafka.consumer.properties.metadata.max.age.ms", 500)
                .start()) {
            ledger.kafka.send(onPartition.apply(0, LongStream.rangeClosed(1, 10)));
            ledger.kafka.admin(admin -> admin.createPartitions(Map.of(ledger.topic, NewPartitions.increaseTo(2)))
                    .all());
            ledger.kafka.send(onPartition.apply(1, LongStream.rangeClosed(21, 170)));
            ledger.awaitCommitted(3200);
            assertThat(ledger.database.count("waybill.parked_event where state = 'early'"))
                    .isEqualTo(3000);

            ledger.kafka.send(onPartition.apply(0, LongStream.rangeClosed(11, 20)));
            await().until(() -> ledger.database.count("effect") == 3400);
        }
        assertThat(
                        ledger.database.count(
                                "(select amount, row_number() over (partition by account order by n) from effect) e where amount <> row_number"))
                .isZero();
        assertThat(log.getOut()).doesNotContain("pauses");
    }

    record Saver(Accounts.Repository accounts, JdbcTemplate jdbc, EntityManagerFactory factory, Ledger ledger) {
        @InboxListener("${group}-jpa")
        void on(Received<Accounts.Deposited> received) {
            int managed = org.springframework.orm.jpa.EntityManagerFactoryUtils.getTransactionalEntityManager(factory)
                    .unwrap(org.hibernate.Session.class)
                    .getStatistics()
                    .getEntityCount();
            long stored = jdbc.queryForObject("select count(*) from account", Long.class);
            jdbc.update(
                    "insert into effect (consumer, account, amount) values ('jpa', ?, ?)",
                    MDC.get("aggregateId") + " "
                            + MDC.get("eventId").equals(received.id().toString()) + " managed " + managed + " stored ",
                    stored);
            accounts.save(new Accounts.Account(received.aggregateId()));
        }
    }

    @Test
    void jpaHandlersInOneBatchSeeEachOthersWritesAndStartWithNoEntities() {
        ledger.kafka.send(List.of(ledger.event("A", 1), ledger.event("B", 1), ledger.event("C", 1)));
        try (var app = ledger.app().withJpa().withBeans(Saver.class).start()) {
            await().untilAsserted(() -> assertThat(ledger.effects("jpa"))
                    .containsExactly(
                            "A true managed 0 stored 0", "B true managed 0 stored 1", "C true managed 0 stored 2"));
        }
    }
}
