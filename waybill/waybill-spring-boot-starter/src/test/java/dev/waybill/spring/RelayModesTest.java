package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.Outbox;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.spring.Accounts.Deposited;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

class RelayModesTest {
    private final Ledger ledger = new Ledger();

    private static void publish(ApplicationContext app, long amount) {
        app.getBean(TransactionTemplate.class)
                .executeWithoutResult(status -> app.getBean(Outbox.class).publish(new Deposited("A", amount)));
    }

    private void awaitEffects(String... effects) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(ledger.effects()).containsExactly(effects));
    }

    @Test
    void pollingIsTheDefaultAndWakesAfterALocalCommit() {
        try (var app = ledger.app()
                .with("waybill.relay.enabled", true)
                .with("waybill.relay.poll-interval", "1h")
                .start()) {
            await().until(() ->
                    app.getBean(OutboxOperations.class).status().activeRelay().equals("polling"));
            publish(app, 1);
            awaitEffects("A1");
        }
    }

    @Test
    void aRelayCanRunApartFromTheWriters() {
        try (var writer = ledger.app().start()) {
            publish(writer, 1);
            assertThat(writer.getBean(OutboxOperations.class).status().activeRelay())
                    .isEqualTo("none");
            try (var relay = new TestApp(ledger.database)
                    .withKafka()
                    .with("spring.application.name", "relay")
                    .with("waybill.relay.enabled", true)
                    .start()) {
                awaitEffects("A1");
            }
        }
    }
}
