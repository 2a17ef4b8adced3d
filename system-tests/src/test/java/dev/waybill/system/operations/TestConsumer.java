package dev.waybill.system.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.AggregateId;
import dev.waybill.EventSerializer;
import dev.waybill.EventType;
import dev.waybill.internal.Backoff;
import dev.waybill.internal.inbox.Decoder;
import dev.waybill.internal.inbox.Handler;
import dev.waybill.internal.inbox.Housekeeping;
import dev.waybill.internal.inbox.Inbox;
import dev.waybill.internal.inbox.InboxObserver;
import dev.waybill.internal.inbox.InboxSettings;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.stack.TestServers;
import dev.waybill.system.relay.RelayRig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A consumer of a rig's topic, with its inbox in the rig's database, that a test steps by hand. */
final class TestConsumer implements AutoCloseable {
    @EventType(name = "Made", aggregate = "ignored")
    record Made(@AggregateId String id) {}

    final String name = TestServers.unique("consumer");
    final Inbox inbox;
    volatile boolean failing;
    private final RelayRig rig;
    private final Housekeeping housekeeping;

    TestConsumer(RelayRig rig, int maxParked) {
        this.rig = rig;
        Handler handler = new Handler(
                EventClass.of(Made.class),
                rig.outbox.topic(),
                false,
                List.of(),
                events -> assertThat(failing).as("the handler is broken").isFalse());
        InboxSettings settings = new InboxSettings(
                1,
                new Backoff(Duration.ZERO, Duration.ZERO),
                maxParked,
                Duration.ZERO,
                Duration.ofDays(1),
                false,
                null);
        inbox = new Inbox(
                name,
                new Decoder(List.of(handler), List.of(), EventSerializer.json()),
                settings,
                rig.db,
                work -> rig.db.transaction(sql -> {
                    work.accept(sql);
                    return sql;
                }),
                InboxObserver.NONE);
        housekeeping = new Housekeeping(inbox);
        housekeeping.start();
        await().until(() -> rig.database.count("waybill.consumer where name = ?", name) == 1);
    }

    /** Takes the chosen records, and commits the offsets of all. */
    void consume(Predicate<ConsumerRecord<byte[], byte[]>> chosen) {
        RelayRig.eventually().until(() -> rig.outbox.missing().isEmpty());
        List<ConsumerRecord<byte[], byte[]>> records = rig.outbox.records();
        // Each test has an aggregate type of its own, so the handler is found by its topic.
        records.forEach(record -> record.headers().remove("ce_aggregatetype"));
        inbox.accept(records.stream().filter(chosen).toList());
        Map<TopicPartition, OffsetAndMetadata> ends = new HashMap<>();
        records.forEach(record -> ends.put(
                new TopicPartition(record.topic(), record.partition()), new OffsetAndMetadata(record.offset() + 1)));
        RelayRig.eventually()
                .ignoreExceptions()
                .untilAsserted(() -> rig.outbox
                        .kafka()
                        .admin(admin ->
                                admin.alterConsumerGroupOffsets(name, ends).all()));
    }

    @Override
    public void close() {
        housekeeping.close();
    }
}
