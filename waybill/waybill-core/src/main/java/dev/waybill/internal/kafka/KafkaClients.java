package dev.waybill.internal.kafka;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Builds Kafka clients from the user's connection settings, with the settings that Waybill's promises rest on fixed. */
public record KafkaClients(Map<String, Object> producer, Map<String, Object> consumer, Map<String, Object> admin) {

    /** One set of connection settings for all three. */
    public static KafkaClients of(Map<String, Object> common) {
        return new KafkaClients(common, common, common);
    }

    public Admin newAdmin() {
        Map<String, Object> settings = new HashMap<>(admin);
        settings.remove(AdminClientConfig.CLIENT_ID_CONFIG);
        settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 5000);
        settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 5000);
        return Admin.create(settings);
    }

    public Map<String, Object> consumerSettings(String group) {
        Map<String, Object> settings = readerSettings();
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        // A group without offsets, or with expired ones, must skip nothing.
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        if (!"consumer".equalsIgnoreCase(String.valueOf(settings.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG)))) {
            // A killed instance keeps its partitions for this long; Kafka's default is 45 s.
            settings.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
        }
        return settings;
    }

    private Map<String, Object> readerSettings() {
        Map<String, Object> settings = new HashMap<>(consumer);
        settings.remove(ConsumerConfig.CLIENT_ID_CONFIG);
        settings.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        // The publisher decides how many partitions a topic has.
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        return settings;
    }

    /** Hides the settings, which hold passwords. */
    @Override
    public String toString() {
        return "KafkaClients";
    }
}
