package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventSerializer;
import dev.waybill.Outbox;
import dev.waybill.spring.Accounts.Deposited;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

class AutoConfigurationTest {
    private final Database database = TestServers.newDatabase();

    private static void publish(ApplicationContext context, Object event) {
        context.getBean(TransactionTemplate.class)
                .executeWithoutResult(status -> context.getBean(Outbox.class).publish(event));
    }

    @Test
    void theApplicationsOwnFlywayIsUndisturbedAndMayPublish() {
        database.execute("drop schema waybill");
        TestApp app = new TestApp(database)
                .with("spring.flyway.enabled", true)
                .with("spring.flyway.locations", "classpath:app-migrations");
        app.start().close();
        app.start().close();

        assertThat(database.column("select script from public.flyway_schema_history"))
                .containsExactly("V1__application.sql");
        assertThat(database.column("select source from waybill.outbox")).containsExactly("test-app");
    }

    @Test
    void withMigrationsOffAnAbsentSchemaStopsTheStartEvenWhenLazy() {
        TestApp app = new TestApp(database)
                .with("waybill.schema.migrate", false)
                .with("spring.main.lazy-initialization", true);
        assertThatThrownBy(app::start).rootCause().hasMessageContaining("no schema waybill");
        assertThat(database.count("pg_tables where schemaname = 'waybill'")).isZero();
    }

    @Test
    void itCanBeSwitchedOff() {
        try (var context = new TestApp(database).with("waybill.enabled", false).start()) {
            assertThat(context.getBeansOfType(Outbox.class)).isEmpty();
        }
    }

    @Test
    void theApplicationsKafkaAndJacksonSettingsStayItsOwn() {
        try (var context = new TestApp(database)
                .with("spring.jackson.property-naming-strategy", "UPPER_CAMEL_CASE")
                .with("spring.kafka.consumer.auto-offset-reset", "latest")
                .start()) {
            publish(context, new Deposited("a", 1));

            assertThat(database.value("select payload from waybill.outbox_text"))
                    .isEqualTo("{\"account\":\"a\",\"amount\":1}");
            assertThat(context.getBean(JsonMapper.class).writeValueAsString(new Deposited("a", 1)))
                    .contains("\"Account\"");
            ConsumerFactory<?, ?> consumers = context.getBean(ConsumerFactory.class);
            assertThat(consumers.getConfigurationProperties())
                    .containsEntry("auto.offset.reset", "latest")
                    .containsEntry("value.deserializer", StringDeserializer.class);
            ProducerFactory<?, ?> producers = context.getBean(ProducerFactory.class);
            assertThat(producers.getConfigurationProperties())
                    .containsEntry("value.serializer", StringSerializer.class)
                    .doesNotContainKey("acks");
        }
    }

    static class Binary implements EventSerializer {
        @Override
        public String contentType() {
            return "application/x-amount";
        }

        @Override
        public byte[] serialize(Object event) {
            return new byte[] {(byte) ((Deposited) event).amount(), 0};
        }

        @Override
        public <T> T deserialize(byte[] payload, Class<T> type) {
            return type.cast(new Deposited("a", payload[0]));
        }
    }

    @Test
    void aSerializerBeanAndATopicSettingAreUsed() {
        try (var context = new TestApp(database)
                .withBeans(Binary.class)
                .with("waybill.topics.names.account", "ledger")
                .start()) {
            publish(context, new Deposited("a", 255));
        }
        assertThat(database.value("select concat_ws(' ', topic, content_type, payload) from waybill.outbox_text"))
                .isEqualTo("ledger application/x-amount \\xff00");
    }
}
