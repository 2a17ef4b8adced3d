package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.EventSerializer;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.internal.wire.Wire;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Applies each record of a batch once for one consumer, in one transaction. */
public record Inbox(
        String consumer,
        Map<EventClass, Consumer<Object>> handlers,
        EventSerializer serializer,
        Transactions transactions) {

    public void accept(List<ConsumerRecord<byte[], byte[]>> records) {
        transactions.run(sql -> {
            // In sorted order, so that two batches with the same IDs cannot deadlock.
            Set<UUID> fresh = new HashSet<>(sql.list(
                    """
                    insert into waybill.inbox (consumer, event_id) select ?, id from unnest(?::uuid[]) id order by id
                    on conflict do nothing returning event_id""", row -> row.getObject(1, UUID.class), consumer, Sql.array("uuid", records, Inbox::id)));
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (fresh.remove(id(record))) {
                    handlers.forEach((type, handler) -> {
                        if (type.name().equals(header(record, Wire.TYPE))) {
                            handler.accept(serializer.deserialize(record.value(), type.type()));
                        }
                    });
                }
            }
        });
    }

    private static UUID id(ConsumerRecord<byte[], byte[]> record) {
        return UUID.fromString(header(record, Wire.ID));
    }

    private static String header(ConsumerRecord<byte[], byte[]> record, String name) {
        return new String(
                requireNonNull(record.headers().lastHeader(name), "The record has no header " + name)
                        .value(),
                UTF_8);
    }
}
