package dev.waybill.spring.internal.inbox;

import dev.waybill.EventSerializer;
import dev.waybill.internal.inbox.Inbox;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.spring.internal.WaybillProperties;
import dev.waybill.spring.internal.WaybillSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** The beans that consume. */
@Configuration(proxyBeanMethods = false)
public final class InboxConfiguration {

    @Bean
    @Lazy(false)
    InboxConsumers waybillInboxConsumers(
            ConfigurableListableBeanFactory beans,
            WaybillSchema schema,
            WaybillProperties properties,
            EventSerializer serializer,
            KafkaClients kafka,
            KafkaProperties kafkaProperties) {
        return new InboxConsumers(
                () -> {
                    List<KafkaSubscription> subscriptions = new ArrayList<>();
                    ListenerMethods.find(beans)
                            .forEach((consumer, handlers) -> subscriptions.add(new KafkaSubscription(
                                    new Inbox(
                                            consumer,
                                            handlers,
                                            serializer,
                                            SpringTransactions.on(schema.db().dataSource(), beans)),
                                    handlers.keySet().stream()
                                            .map(type -> properties.topics().of(type.aggregateType()))
                                            .collect(Collectors.toSet()),
                                    kafka)));
                    return subscriptions;
                },
                kafkaProperties.getListener().isAutoStartup());
    }
}
