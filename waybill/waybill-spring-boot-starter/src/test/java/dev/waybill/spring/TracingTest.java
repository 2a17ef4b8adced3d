package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import dev.waybill.InboxListener;
import dev.waybill.Outbox;
import dev.waybill.spring.Accounts.Deposited;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class TracingTest {
    private final Ledger ledger = new Ledger();

    @EventType(name = "Thanked", aggregate = "reply")
    record Thanked(@AggregateId String account) {}

    record Replier(Outbox outbox, AtomicInteger failures) {
        @InboxListener("${group}-replier")
        void on(List<Deposited> events) {
            if (events.get(0).account().equals("C") && failures.getAndDecrement() > 0) {
                throw new IllegalStateException("not yet");
            }
            events.forEach(event -> outbox.publish(new Thanked(event.account())));
        }
    }

    private ProducerRecord<byte[], byte[]> traced(String account) {
        return ledger.event(
                account,
                1,
                "traceparent",
                "00-" + account.toLowerCase(Locale.ROOT).repeat(32) + "-00f067aa0ba902b7-01");
    }

    @Test
    void eachReplyContinuesItsOwnEventsTraceAlsoFromAListAndAfterARetry() {
        ledger.kafka.send(List.of(traced("A"), traced("B")));
        AtomicInteger failures = new AtomicInteger(1);
        try (var app = ledger.app().withBeans(Replier.class, failures).start()) {
            await().atMost(Duration.ofSeconds(60)).until(() -> ledger.database.count("waybill.outbox") == 2);
            ledger.kafka.send(List.of(traced("C")));
            await().atMost(Duration.ofSeconds(60)).until(() -> ledger.database.count("waybill.outbox") == 3);
        }
        assertThat(failures).hasValue(-1);
        assertThat(
                        ledger.database.column(
                                "select split_part(headers ->> 'traceparent', '-', 2) from waybill.outbox order by aggregate_id"))
                .containsExactly("a".repeat(32), "b".repeat(32), "c".repeat(32));
    }
}
