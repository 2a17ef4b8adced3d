package dev.waybill.spring.internal.monitoring;

import org.springframework.context.annotation.Bean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Configuration;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.OutboxOperations;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** The health indicator {@code waybill}. It joins neither liveness nor readiness: a Kafka outage must not stop writes. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBooleanProperty(name = "management.health.waybill.enabled", matchIfMissing = true)
public final class HealthConfiguration {

    @Bean
    HealthIndicator waybillHealthIndicator(OutboxOperations operations) {
        return () -> {
            DeliveryStatus status = operations.status();
            return (status.healthy() ? Health.up() : Health.down())
                    .withDetail("relay", status.activeRelay())
                    .withDetail("undelivered", status.undelivered())
                    .withDetail("problems", status.problems())
                    .build();
        };
    }
}
