package dev.waybill.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes sure that topics exist, and knows their size limits. For one thread. */
public final class Topics implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Topics.class);
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Assumed where we may not read the real limit. */
    private static final int CAUTIOUS_LIMIT = 64 * 1024;

    private final KafkaClients clients;
    private final TopicSettings settings;
    private final Map<String, Integer> limits = new HashMap<>();
    private long limitsSince = System.nanoTime();
    private @Nullable Admin admin;

    public Topics(KafkaClients clients, TopicSettings settings) {
        this.clients = clients;
        this.settings = settings;
    }

    /** Returns the topic's max.message.bytes, after creating the topic if it is missing. */
    public int ensure(String topic) throws InterruptedException {
        Integer known = limits.get(topic);
        if (known != null) {
            return known;
        }
        try {
            int limit = lookUp(topic);
            limits.put(topic, limit);
            return limit;
        } catch (ExecutionException | KafkaException e) {
            throw SendFailure.of(topic, e);
        }
    }

    void forgetOldLimits() {
        if (System.nanoTime() - limitsSince > FRESH_NANOS) {
            limits.clear();
            limitsSince = System.nanoTime();
        }
    }

    private int lookUp(String topic) throws ExecutionException, InterruptedException {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try {
            admin().describeTopics(List.of(topic)).allTopicNames().get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
            create(topic);
        }
        try {
            return Integer.parseInt(requireNonNull(
                            admin().describeConfigs(List.of(resource)).values().get(resource))
                    .get()
                    .get("max.message.bytes")
                    .value());
        } catch (ExecutionException e) {
            // A new topic takes a moment to reach every broker.
            if (e.getCause() instanceof AuthorizationException
                    || e.getCause() instanceof UnknownTopicOrPartitionException) {
                return CAUTIOUS_LIMIT;
            }
            throw e;
        }
    }

    private void create(String topic) throws InterruptedException {
        if (!settings.create()) {
            throw new SendFailure(
                    Fault.KAFKA_SETUP,
                    true,
                    "The topic " + topic + " does not exist, and waybill.topics.create is false.");
        }
        try {
            admin().createTopics(List.of(settings.newTopic(topic))).all().get();
            log.info("Created the topic {}", topic);
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw new SendFailure(
                        Fault.KAFKA_SETUP,
                        true,
                        "The topic " + topic + " does not exist, and cannot be created: " + Causes.brief(e));
            }
        }
    }

    private Admin admin() {
        if (admin == null) {
            admin = clients.newAdmin();
        }
        return admin;
    }

    /** It can be used again afterwards. */
    @Override
    public void close() {
        limits.clear();
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
