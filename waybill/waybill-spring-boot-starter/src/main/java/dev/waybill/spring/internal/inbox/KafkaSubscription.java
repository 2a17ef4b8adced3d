package dev.waybill.spring.internal.inbox;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.Backoff;
import dev.waybill.internal.Causes;
import dev.waybill.internal.Worker;
import dev.waybill.internal.inbox.Housekeeping;
import dev.waybill.internal.inbox.Inbox;
import dev.waybill.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.BatchAcknowledgingMessageListener;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.support.Acknowledgment;

/**
 * Feeds one inbox from Kafka. Offsets move only after the inbox has committed.
 *
 * <p>No exception reaches spring-kafka's error handler, which would skip the records after ten attempts.
 */
final class KafkaSubscription {
    private static final Logger log = LoggerFactory.getLogger(KafkaSubscription.class);
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

    private final Inbox inbox;
    private final Set<String> topics;
    private final KafkaClients kafka;
    private final ConcurrentMessageListenerContainer<byte[], byte[]> container;
    private final Worker keeper;
    private final Housekeeping housekeeping;
    private final AtomicInteger failures = new AtomicInteger();
    private final Set<String> unseenTopics;
    private final Set<String> reportedTopics = new HashSet<>();

    KafkaSubscription(Inbox inbox, int concurrency, KafkaClients kafka) {
        this.inbox = inbox;
        this.topics = inbox.topics();
        this.housekeeping = new Housekeeping(inbox);
        this.kafka = kafka;
        this.unseenTopics = new HashSet<>(topics);
        ContainerProperties properties = new ContainerProperties(topics.toArray(String[]::new));
        properties.setAckMode(ContainerProperties.AckMode.MANUAL);
        // A commit that is lost only brings duplicates, so there is no need to wait for it.
        properties.setSyncCommits(false);
        properties.setPollTimeout(250);
        properties.setAuthExceptionRetryInterval(Duration.ofSeconds(5));
        properties.setMessageListener((BatchAcknowledgingMessageListener<byte[], byte[]>) this::receive);
        container = new ConcurrentMessageListenerContainer<>(
                new DefaultKafkaConsumerFactory<>(kafka.consumerSettings(inbox.consumer())), properties);
        container.setConcurrency(concurrency);
        container.setBeanName("waybill-" + inbox.consumer());
        keeper = new Worker("waybill-" + inbox.consumer() + "-subscription", this::keep);
    }

    /** In the background: the application must start even when the brokers' names do not resolve. */
    void start() {
        keeper.start();
        housekeeping.start();
    }

    void stop() {
        keeper.close();
        container.stop();
        housekeeping.close();
    }

    private void receive(List<ConsumerRecord<byte[], byte[]>> records, @Nullable Acknowledgment acknowledgment) {
        try {
            if (!inbox.accept(records)) {
                requireNonNull(acknowledgment).nack(0, Duration.ofSeconds(1));
                return;
            }
        } catch (RuntimeException | Error e) {
            Duration delay = RETRY.after(failures.incrementAndGet());
            log.warn(
                    "Consumer {} will try a batch again in {} ms: {}",
                    inbox.consumer(),
                    delay.toMillis(),
                    Causes.brief(e));
            log.debug("Consumer {} could not finish a batch", inbox.consumer(), e);
            requireNonNull(acknowledgment).nack(0, delay);
            return;
        }
        failures.set(0);
        requireNonNull(acknowledgment).acknowledge();
    }

    private Duration keep() throws InterruptedException {
        if (!container.isRunning() || !container.isInExpectedState()) {
            container.stop();
            container.start();
        }
        if (!unseenTopics.isEmpty()) {
            nameMissingTopics();
        }
        return Duration.ofSeconds(2);
    }

    private void nameMissingTopics() throws InterruptedException {
        Admin admin = kafka.newAdmin();
        try {
            for (Map.Entry<String, KafkaFuture<TopicDescription>> topic :
                    admin.describeTopics(topics).topicNameValues().entrySet()) {
                try {
                    topic.getValue().get();
                    unseenTopics.remove(topic.getKey());
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                        throw new KafkaException("Cannot look up the topic " + topic.getKey(), e);
                    }
                    if (reportedTopics.add(topic.getKey())) {
                        log.warn(
                                "Consumer {} waits for the topic {}, which does not exist. The publisher's relay creates it with the first event;"
                                        + " if events were published already, check waybill.topics.names.",
                                inbox.consumer(),
                                topic.getKey());
                    }
                }
            }
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
