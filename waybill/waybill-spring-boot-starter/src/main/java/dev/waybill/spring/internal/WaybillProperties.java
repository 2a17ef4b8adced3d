package dev.waybill.spring.internal;

import dev.waybill.internal.SetupException;
import dev.waybill.internal.wire.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Waybill's settings.
 *
 * @param enabled Whether to set up Waybill at all.
 * @param source Name under which this database publishes (ce_source). Stored at the first start. Defaults to spring.application.name.
 */
@ConfigurationProperties("waybill")
public record WaybillProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String source,
        @DefaultValue Schema schema,
        @DefaultValue Topics topics) {

    /**
     * The schema {@code waybill}.
     *
     * @param migrate Whether to create and upgrade the schema at start. When false, its version is only checked.
     */
    public record Schema(@DefaultValue("true") boolean migrate) {}

    /**
     * Kafka topics.
     *
     * @param names Topic for each aggregate type that does not use outbox.event.AGGREGATE. Publishers and consumers need the same entry.
     */
    public record Topics(@DefaultValue Map<String, String> names) {
        public Topics {
            names.forEach((aggregateType, topic) -> {
                if (!Wire.isTopic(topic)) {
                    throw new SetupException(
                            "waybill.topics.names." + aggregateType + " is '" + topic
                                    + "', which cannot name a Kafka topic.",
                            "Use 1 to 249 of A-Z, a-z, 0-9, '.', '_' and '-'.");
                }
            });
        }

        public String of(String aggregateType) {
            return names.getOrDefault(aggregateType, Wire.defaultTopic(aggregateType));
        }
    }
}
