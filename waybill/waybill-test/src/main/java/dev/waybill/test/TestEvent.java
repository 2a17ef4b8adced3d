package dev.waybill.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.wire.StoredEvent;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.record.TimestampType;

/** An event with its ID and its place in its aggregate's sequence. It can be delivered at any time, and more than once. */
public final class TestEvent {
    private final StoredEvent event;

    TestEvent(StoredEvent event) {
        this.event = event;
    }

    public UUID id() {
        return UUID.fromString(event.id());
    }

    /** The same event as an older or newer producer would write it, for tests of upcasters. */
    public TestEvent withPayload(int version, String payload) {
        return new TestEvent(new StoredEvent(
                event.position(),
                event.id(),
                event.aggregate(),
                event.sequence(),
                event.type(),
                version,
                event.time(),
                event.topic(),
                event.contentType(),
                event.headers(),
                payload.getBytes(UTF_8)));
    }

    ConsumerRecord<byte[], byte[]> record() {
        return asConsumed(event);
    }

    static ConsumerRecord<byte[], byte[]> asConsumed(StoredEvent event) {
        ProducerRecord<byte[], byte[]> sent = event.toRecord();
        return new ConsumerRecord<>(
                sent.topic(),
                0,
                event.position(),
                event.time().toEpochMilli(),
                TimestampType.CREATE_TIME,
                sent.key().length,
                sent.value().length,
                sent.key(),
                sent.value(),
                sent.headers(),
                Optional.empty());
    }
}
