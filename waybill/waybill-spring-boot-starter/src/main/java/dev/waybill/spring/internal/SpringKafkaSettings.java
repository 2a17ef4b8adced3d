package dev.waybill.spring.internal;

import dev.waybill.internal.kafka.KafkaClients;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;

/** Copies {@code spring.kafka.*}, with service connections and SSL bundles, for Waybill's own clients. */
public final class SpringKafkaSettings {
    private SpringKafkaSettings() {}

    public static KafkaClients read(KafkaProperties properties, @Nullable KafkaConnectionDetails details) {
        KafkaConfigBuilder settings = KafkaConfigBuilder.of(properties);
        return new KafkaClients(
                settings.producer().withConnectionDetails(details).build(),
                settings.consumer().withConnectionDetails(details).build(),
                settings.admin().withConnectionDetails(details).build());
    }
}
