package dev.waybill.internal.operations;

import static dev.waybill.internal.operations.Finding.Level.PROBLEM;
import static dev.waybill.internal.operations.Finding.Level.WARNING;

import dev.waybill.internal.Causes;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.SendFailure;
import dev.waybill.internal.wire.Wire;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;

/** The doctor's checks of the topics that the latest events went to. */
final class TopicChecks {
    private static final int KAFKAS_DEFAULT_LIMIT = 1_048_588;

    private TopicChecks() {}

    static List<Finding> all(KafkaClients kafka, Set<String> topics) {
        List<Finding> findings = new ArrayList<>();
        try (Admin admin = kafka.newAdmin()) {
            int brokers = ConsumerGroups.ifVisible(admin.describeCluster().nodes())
                    .map(Collection::size)
                    .orElse(0);
            findings.add(new Finding("kafka", Finding.Level.OK, "Brokers: " + brokers + ".", null));
            for (String topic : topics) {
                Optional<TopicDescription> described = ConsumerGroups.ifVisible(
                        admin.describeTopics(List.of(topic)).topicNameValues().get(topic));
                Optional<Config> config = settings(admin, topic);
                if (described.isEmpty()) {
                    findings.add(new Finding(
                            "topic",
                            PROBLEM,
                            "The topic " + topic + " does not exist, or may not be described.",
                            "Run: kafka-topics.sh --create --topic " + topic));
                } else if (config.isPresent()) {
                    findings.addAll(of(
                            topic,
                            described.get().partitions().get(0).replicas().size(),
                            config.get()));
                } else {
                    findings.add(new Finding(
                            "topic",
                            WARNING,
                            "Not checked: the settings of " + topic + " may not be read.",
                            "Grant DescribeConfigs on the topic."));
                }
            }
        } catch (KafkaException e) {
            findings.add(new Finding(
                    "kafka",
                    PROBLEM,
                    "Kafka does not answer: " + Causes.brief(e),
                    SendFailure.faultOf(e).because("").remedy()));
        }
        return findings;
    }

    static Optional<Config> settings(Admin admin, String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return ConsumerGroups.ifVisible(
                admin.describeConfigs(List.of(resource)).values().get(resource));
    }

    private static List<Finding> of(String topic, int replicas, Config config) {
        int limit = Integer.parseInt(config.get("max.message.bytes").value());
        int inSync = Integer.parseInt(config.get("min.insync.replicas").value());
        String policy = config.get("cleanup.policy").value();
        String alter = "Run: kafka-configs.sh --alter --topic " + topic + " --add-config ";
        return List.of(
                Finding.of(
                        "topic-size",
                        limit >= 1_010_000,
                        WARNING,
                        topic + " takes records of up to " + limit + " bytes; the outbox takes events of up to "
                                + Wire.MAX_EVENT_BYTES + ".",
                        alter + "max.message.bytes=" + KAFKAS_DEFAULT_LIMIT),
                Finding.of(
                        "topic-replication",
                        replicas >= 3,
                        WARNING,
                        topic + " has a replication factor of " + replicas + ".",
                        "In production, raise it to 3 with kafka-reassign-partitions.sh: an event counts as delivered once Kafka acknowledges it."),
                Finding.of(
                        "topic-min-isr",
                        inSync >= 2,
                        WARNING,
                        topic + " has min.insync.replicas=" + inSync + ".",
                        alter + "min.insync.replicas=2 (once it has three replicas)"),
                Finding.of(
                        "topic-cleanup",
                        !policy.contains("compact"),
                        PROBLEM,
                        topic + " has cleanup.policy=" + policy + ".",
                        "Compaction removes all but an aggregate's last event. " + alter + "cleanup.policy=delete"));
    }
}
