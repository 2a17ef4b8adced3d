package dev.waybill.test;

import dev.waybill.EventSerializer;
import dev.waybill.internal.inbox.Inbox;
import dev.waybill.internal.outbox.NewEvent;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.internal.wire.StoredEvent;
import dev.waybill.operations.InboxOperations;
import dev.waybill.spring.internal.WaybillProperties;
import dev.waybill.spring.internal.inbox.Inboxes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Delivers events to the application's listeners through the real inbox, on the caller's thread. */
public final class TestInbox {
    private final Inboxes inboxes;
    private final WaybillProperties properties;
    private final EventSerializer serializer;

    /** Its own, so that sequences start at 1 also in a database that earlier runs have used. */
    private final String source = "test-" + UUID.randomUUID();

    private final Map<AggregateKey, Long> sequences = new ConcurrentHashMap<>();
    private final AtomicLong offsets = new AtomicLong();

    TestInbox(Inboxes inboxes, WaybillProperties properties, EventSerializer serializer) {
        this.inboxes = inboxes;
        this.properties = properties;
        this.serializer = serializer;
    }

    /** Gives the event an ID and the next sequence number of its aggregate, and does not deliver it yet. */
    public TestEvent prepare(Object event) {
        return prepare(event, Map.of());
    }

    public TestEvent prepare(Object event, Map<String, String> headers) {
        NewEvent checked = NewEvent.of(event, headers, serializer);
        EventClass type = checked.eventClass();
        AggregateKey aggregate = new AggregateKey(source, type.aggregateType(), checked.aggregateId());
        return new TestEvent(new StoredEvent(
                offsets.getAndIncrement(),
                checked.id().toString(),
                aggregate,
                sequences.merge(aggregate, 1L, Long::sum),
                type.name(),
                type.version(),
                Instant.now(),
                properties.topics().of(type.aggregateType()),
                checked.contentType(),
                checked.headers(),
                checked.payload()));
    }

    /**
     * Delivers one batch to every consumer of the events' topics, and then whatever parked events are due. Each argument
     * is a {@link TestEvent}, or an event that is prepared now. A handler's exception parks its event, as in production:
     * {@link InboxOperations#parked} shows it.
     */
    public void deliver(Object... events) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(
                    "The inbox commits transactions of its own. Remove @Transactional from this test.");
        }
        List<ConsumerRecord<byte[], byte[]>> records = Stream.of(events)
                .map(event -> (event instanceof TestEvent prepared ? prepared : prepare(event)).record())
                .toList();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (inboxes.all().stream().noneMatch(inbox -> inbox.topics().contains(record.topic()))) {
                throw new IllegalArgumentException("No @InboxListener reads the topic " + record.topic() + ".");
            }
        }
        for (Inbox inbox : inboxes.all()) {
            List<ConsumerRecord<byte[], byte[]>> batch = records.stream()
                    .filter(record -> inbox.topics().contains(record.topic()))
                    .toList();
            if (!batch.isEmpty() && !inbox.accept(batch)) {
                throw new IllegalStateException(
                        "Consumer " + inbox.consumer() + " is paused, because too many failures are parked.");
            }
            while (inbox.retryDue()) {
                // Each round may release more.
            }
        }
    }
}
