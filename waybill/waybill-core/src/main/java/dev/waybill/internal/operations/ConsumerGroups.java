package dev.waybill.internal.operations;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks Kafka about consumer groups. Whatever we may not see, or does not exist yet, is left out. */
record ConsumerGroups(Admin admin) {

    record Progress(long lag, int members) {}

    static <T> Optional<T> ifVisible(@Nullable KafkaFuture<T> answer) {
        try {
            return Optional.ofNullable(requireNonNull(answer).get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException
                    || e.getCause() instanceof GroupIdNotFoundException
                    || e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KafkaException(e);
        }
    }

    void ping() {
        ifVisible(admin.describeCluster().nodes());
    }

    Map<String, Map<TopicPartition, Long>> committed(Collection<String> groups) {
        Map<String, Map<TopicPartition, Long>> committed = new TreeMap<>();
        if (!groups.isEmpty()) {
            var answers = admin.listConsumerGroupOffsets(groups.stream()
                    .collect(Collectors.toMap(group -> group, group -> new ListConsumerGroupOffsetsSpec())));
            for (String group : groups) {
                ifVisible(answers.partitionsToOffsetAndMetadata(group))
                        .ifPresent(offsets -> committed.put(
                                group,
                                offsets.entrySet().stream()
                                        .filter(offset -> offset.getValue() != null)
                                        .collect(Collectors.toMap(
                                                Map.Entry::getKey,
                                                offset -> offset.getValue().offset()))));
            }
        }
        return committed;
    }

    /** The groups that have offsets in any of the topics, each with those topics. */
    Map<String, Set<String>> reading(Set<String> topics) {
        Map<String, Set<String>> readers = new TreeMap<>();
        if (!topics.isEmpty()) {
            List<String> all =
                    ifVisible(admin.listGroups(ListGroupsOptions.forConsumerGroups())
                                    .valid())
                            .orElse(List.of())
                            .stream()
                            .map(GroupListing::groupId)
                            .toList();
            committed(all)
                    .forEach((group, offsets) -> offsets.keySet().stream()
                            .map(TopicPartition::topic)
                            .filter(topics::contains)
                            .forEach(topic -> readers.computeIfAbsent(group, name -> new TreeSet<>())
                                    .add(topic)));
        }
        return readers;
    }

    Map<String, Progress> progress(Map<String, Set<String>> topicsByGroup) {
        Map<String, Progress> progress = new TreeMap<>();
        if (topicsByGroup.isEmpty()) {
            return progress;
        }
        List<TopicPartition> partitions = new ArrayList<>();
        admin.describeTopics(
                        topicsByGroup.values().stream().flatMap(Set::stream).collect(Collectors.toSet()))
                .topicNameValues()
                .values()
                .forEach(answer -> ifVisible(answer)
                        .ifPresent(topic -> topic.partitions()
                                .forEach(info -> partitions.add(new TopicPartition(topic.name(), info.partition())))));
        var described = admin.describeConsumerGroups(topicsByGroup.keySet()).describedGroups();
        Map<TopicPartition, Long> starts = offsets(partitions, OffsetSpec.earliest());
        Map<String, Map<TopicPartition, Long>> committed = committed(topicsByGroup.keySet());
        Map<TopicPartition, Long> ends = offsets(partitions, OffsetSpec.latest());
        committed.forEach((group, offsets) -> {
            long lag = partitions.stream()
                    .filter(partition ->
                            topicsByGroup.getOrDefault(group, Set.of()).contains(partition.topic()))
                    .mapToLong(partition -> Math.max(
                            0,
                            ends.getOrDefault(partition, 0L)
                                    - Math.max(
                                            offsets.getOrDefault(partition, 0L), starts.getOrDefault(partition, 0L))))
                    .sum();
            progress.put(
                    group,
                    new Progress(
                            lag,
                            ifVisible(described.get(group))
                                    .map(description -> description.members().size())
                                    .orElse(0)));
        });
        return progress;
    }

    private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        ifVisible(admin.listOffsets(partitions.stream()
                                .collect(Collectors.toMap(partition -> partition, partition -> which)))
                        .all())
                .ifPresent(found -> found.forEach((partition, info) -> offsets.put(partition, info.offset())));
        return offsets;
    }
}
