package dev.waybill.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Publishes through SQL, and compares the outbox with a topic, without any of the library's Java code. */
public record Outboxed(Database database, TopicTool kafka, String type) {

    public Outboxed(Database database) {
        this(database, TopicTool.of(TestServers.kafka()), TestServers.unique("thing"));
    }

    public String topic() {
        return "outbox.event." + type;
    }

    public UUID publish(String aggregate) {
        return publish(aggregate, "{}".getBytes(UTF_8));
    }

    public UUID publish(String aggregate, byte[] payload) {
        return UUID.fromString(
                database.value("select waybill.publish(?, ?, 'Made', ?::bytea)", type, aggregate, payload));
    }

    /** Publishes in the connection's transaction. */
    public UUID publish(Connection connection, String aggregate) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("select waybill.publish(?, ?, 'Made', '{}')")) {
            statement.setString(1, type);
            statement.setString(2, aggregate);
            ResultSet row = statement.executeQuery();
            row.next();
            return row.getObject(1, UUID.class);
        }
    }

    /** In one transaction, over ten aggregates. */
    public void publishMany(int events) {
        database.execute(
                "select count(waybill.publish(?, 'many-' || n % 10, 'Made', '{}')) from generate_series(1, ?) n",
                type, events);
    }

    /** Bytes that do not compress. */
    public static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    public List<ConsumerRecord<byte[], byte[]>> records() {
        return kafka.read(topic());
    }

    /** The ID of each record, duplicates included. */
    public List<UUID> sent() {
        return records().stream()
                .map(record -> UUID.fromString(TopicTool.header(record, "ce_id")))
                .toList();
    }

    /** The events of the outbox that the topic lacks. */
    public Set<UUID> missing() {
        Set<UUID> missing = database.column("select id from waybill.outbox where aggregate_type = ?", type).stream()
                .map(UUID::fromString)
                .collect(Collectors.toCollection(HashSet::new));
        sent().forEach(missing::remove);
        return missing;
    }

    /** Each key's sequence numbers, in the order of their first copies. */
    public Map<String, List<Long>> firstCopies() {
        Map<String, List<Long>> sequences = new TreeMap<>();
        Set<String> seen = new HashSet<>();
        for (ConsumerRecord<byte[], byte[]> record : records()) {
            if (seen.add(TopicTool.header(record, "ce_id"))) {
                sequences
                        .computeIfAbsent(new String(record.key(), UTF_8), key -> new ArrayList<>())
                        .add(Long.parseLong(TopicTool.header(record, "ce_sequence")));
            }
        }
        return sequences;
    }

    /** The keys whose first copies are not 1, 2, 3 and so on. */
    public List<String> outOfOrder() {
        return firstCopies().entrySet().stream()
                .filter(key -> !key.getValue()
                        .equals(LongStream.rangeClosed(1, key.getValue().size())
                                .boxed()
                                .toList()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
