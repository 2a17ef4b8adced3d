package dev.waybill.spring.internal.inbox;

import dev.waybill.EventSerializer;
import dev.waybill.internal.inbox.JdbcInboxOperations;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.operations.InboxOperations;
import dev.waybill.spring.internal.EventObservations;
import dev.waybill.spring.internal.WaybillProperties;
import dev.waybill.spring.internal.WaybillSchema;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** The beans that consume. */
@Configuration(proxyBeanMethods = false)
public final class InboxConfiguration {

    @Bean
    InboxOperations waybillInboxOperations(WaybillSchema schema) {
        return new JdbcInboxOperations(schema.db());
    }

    @Bean
    @Lazy(false)
    Inboxes waybillInboxes(
            ConfigurableApplicationContext context,
            WaybillSchema schema,
            WaybillProperties properties,
            EventSerializer serializer,
            EventObservations observations) {
        return new Inboxes(context, schema.db(), properties, serializer, observations);
    }

    @Bean
    @Lazy(false)
    @ConditionalOnBooleanProperty(name = "waybill.inbox.enabled", matchIfMissing = true)
    InboxConsumers waybillInboxConsumers(
            Inboxes inboxes, WaybillProperties properties, KafkaClients kafka, KafkaProperties kafkaProperties) {
        return new InboxConsumers(
                () -> inboxes.all().stream()
                        .map(inbox ->
                                new KafkaSubscription(inbox, properties.inbox().concurrencyOf(inbox.consumer()), kafka))
                        .toList(),
                kafkaProperties.getListener().isAutoStartup());
    }
}
