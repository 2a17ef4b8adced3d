package dev.waybill.internal.kafka;

import dev.waybill.internal.wire.Wire;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * How to create a topic that is missing.
 *
 * @param replicationFactor -1 for the broker's default
 */
public record TopicSettings(boolean create, int partitions, short replicationFactor) {
    public static final TopicSettings DEFAULT = new TopicSettings(true, 6, (short) -1);

    NewTopic newTopic(String name) {
        return name.equals(Wire.PROBE_TOPIC)
                ? new NewTopic(name, 1, replicationFactor).configs(Map.of("retention.ms", "3600000"))
                : new NewTopic(name, partitions, replicationFactor);
    }
}
