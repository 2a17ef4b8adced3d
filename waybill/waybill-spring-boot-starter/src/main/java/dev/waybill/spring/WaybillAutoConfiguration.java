package dev.waybill.spring;

import dev.waybill.EventSerializer;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.spring.internal.EventObservations;
import dev.waybill.spring.internal.SpringKafkaSettings;
import dev.waybill.spring.internal.WaybillProperties;
import dev.waybill.spring.internal.WaybillSchema;
import dev.waybill.spring.internal.inbox.InboxConfiguration;
import dev.waybill.spring.internal.monitoring.MonitoringConfiguration;
import dev.waybill.spring.internal.outbox.OutboxConfiguration;
import dev.waybill.spring.internal.relay.RelayConfiguration;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Sets up Waybill on the application's primary {@code DataSource} and its {@code spring.kafka} settings. */
@AutoConfiguration(after = {DataSourceAutoConfiguration.class, KafkaAutoConfiguration.class})
@ConditionalOnBooleanProperty(name = "waybill.enabled", matchIfMissing = true)
@EnableConfigurationProperties({WaybillProperties.class, KafkaProperties.class})
@Import({OutboxConfiguration.class, RelayConfiguration.class, InboxConfiguration.class, MonitoringConfiguration.class})
public final class WaybillAutoConfiguration {

    @Bean
    @Lazy(false)
    WaybillSchema waybillSchema(DataSource dataSource, WaybillProperties properties, Environment environment) {
        return WaybillSchema.prepare(
                new Db(dataSource), properties, environment.getProperty("spring.application.name"));
    }

    @Bean
    EventObservations waybillEventObservations(
            ObjectProvider<io.micrometer.observation.ObservationRegistry> registries) {
        return new EventObservations(registries);
    }

    @Bean
    @ConditionalOnMissingBean
    EventSerializer waybillEventSerializer() {
        return EventSerializer.json();
    }

    @Bean
    KafkaClients waybillKafkaClients(KafkaProperties properties, ObjectProvider<KafkaConnectionDetails> details) {
        return SpringKafkaSettings.read(properties, details.getIfAvailable());
    }
}
