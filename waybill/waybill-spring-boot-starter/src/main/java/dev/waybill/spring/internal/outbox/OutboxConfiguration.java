package dev.waybill.spring.internal.outbox;

import dev.waybill.EventSerializer;
import dev.waybill.Outbox;
import dev.waybill.spring.internal.EventObservations;
import dev.waybill.spring.internal.WaybillSchema;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The beans that publish. */
@Configuration(proxyBeanMethods = false)
public final class OutboxConfiguration {

    @Bean
    static TransactionWatcher waybillTransactionWatcher() {
        return new TransactionWatcher();
    }

    @Bean
    TransactionalOutbox waybillOutbox(
            WaybillSchema schema, EventSerializer serializer, EventObservations observations) {
        return new TransactionalOutbox(schema.db().dataSource(), serializer, observations);
    }

    @Bean
    static ApplicationEventBridge waybillApplicationEventBridge(ObjectProvider<Outbox> outbox) {
        return new ApplicationEventBridge(outbox);
    }
}
