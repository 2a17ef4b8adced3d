package dev.waybill.spring.internal.monitoring;

import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.operations.Monitor;
import dev.waybill.internal.operations.Pipeline;
import dev.waybill.spring.internal.WaybillProperties;
import dev.waybill.spring.internal.WaybillSchema;
import dev.waybill.spring.internal.outbox.TransactionalOutbox;
import dev.waybill.spring.internal.relay.RelayConfiguration;
import dev.waybill.spring.internal.relay.RelayLifecycle;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Health and metrics. Both read the monitor's last look, and so never wait for a dependency. */
@Configuration(proxyBeanMethods = false)
public final class MonitoringConfiguration {

    @Bean
    Pipeline waybillPipeline(WaybillSchema schema, KafkaClients kafka, WaybillProperties properties) {
        return new Pipeline(
                schema.db(),
                kafka,
                properties.mode() == WaybillProperties.Mode.CONNECT
                        ? RelayConfiguration.connectApi(properties, schema)
                        : null);
    }

    /** Lazy, so that an application with no health, metrics or console does not look for nothing. */
    @Bean(initMethod = "start")
    @Lazy
    Monitor waybillMonitor(Pipeline pipeline, WaybillProperties properties) {
        return new Monitor(pipeline, properties.monitoring().interval());
    }

    /** It joins neither liveness nor readiness: a Kafka outage must not stop writes. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnBooleanProperty(name = "management.health.waybill.enabled", matchIfMissing = true)
    static final class WithHealth {
        @Bean
        HealthIndicator waybillHealthIndicator(Monitor monitor) {
            return () -> monitor.latest()
                    .map(overview -> (overview.healthy() ? Health.up() : Health.down())
                            .withDetail("verdict", overview.verdict())
                            .withDetail("problems", overview.problems()))
                    .orElseGet(() -> monitor.hasLooked()
                            ? Health.down().withDetail("verdict", "The monitor gets no answer.")
                            : Health.unknown())
                    .build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static final class WithMetrics {
        @Bean
        Counters waybillCounters(TransactionalOutbox outbox) {
            Counters counters = new Counters();
            outbox.onCommit(counters::published);
            return counters;
        }

        @Bean
        MeterBinder waybillGauges(ObjectProvider<Monitor> monitor, ObjectProvider<RelayLifecycle> relay) {
            return registry -> new Gauges(
                            monitor.getObject(), () -> relay.stream().anyMatch(RelayLifecycle::isLeading))
                    .bindTo(registry);
        }
    }
}
