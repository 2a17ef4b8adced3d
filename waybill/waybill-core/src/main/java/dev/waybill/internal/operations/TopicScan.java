package dev.waybill.internal.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.internal.wire.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/** Reads a topic from a time to its present end. */
record TopicScan(KafkaConsumer<byte[], byte[]> reader) {
    /** A record's timestamp comes from another clock than its event's time. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    List<TopicPartition> partitions(String topic) {
        return reader.partitionsFor(topic).stream()
                .map(info -> new TopicPartition(topic, info.partition()))
                .sorted(Comparator.comparing(TopicPartition::partition))
                .toList();
    }

    /** Hands over each poll's records for as long as {@code more} returns true. Returns whether it reached the end. */
    boolean read(List<TopicPartition> partitions, Instant from, Predicate<List<ConsumerRecord<byte[], byte[]>>> more) {
        reader.assign(partitions);
        Map<TopicPartition, Long> ends = new HashMap<>(reader.endOffsets(partitions));
        long millis = Math.max(0, from.minus(CLOCK_SKEW).toEpochMilli());
        reader.offsetsForTimes(
                        partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> millis)))
                .forEach((partition, found) ->
                        reader.seek(partition, found == null ? requireNonNull(ends.get(partition)) : found.offset()));
        long lastProgress = System.nanoTime();
        while (true) {
            ends.entrySet().removeIf(end -> reader.position(end.getKey()) >= end.getValue());
            if (ends.isEmpty()) {
                return true;
            }
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            reader.poll(Duration.ofMillis(200)).forEach(records::add);
            if (records.isEmpty() && System.nanoTime() - lastProgress > PATIENCE.toNanos()) {
                throw new KafkaException(
                        "Kafka has sent nothing of " + ends.keySet() + " for " + PATIENCE.toSeconds() + " s.");
            }
            if (!more.test(records)) {
                return false;
            }
            lastProgress = records.isEmpty() ? lastProgress : System.nanoTime();
        }
    }

    static Optional<UUID> eventId(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(Wire.ID);
        return header == null || header.value() == null
                ? Optional.empty()
                : Events.id(new String(header.value(), UTF_8));
    }
}
