package dev.waybill.test;

import dev.waybill.EventSerializer;
import dev.waybill.Received;
import dev.waybill.internal.inbox.Incoming;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.internal.wire.StoredEvent;
import java.util.List;

/** Events in the order of their publication, read back from their serialised form. */
public final class PublishedEvents {
    private final List<StoredEvent> events;
    private final EventSerializer serializer;

    PublishedEvents(List<StoredEvent> events, EventSerializer serializer) {
        this.events = events;
        this.serializer = serializer;
    }

    /** The name of each event. */
    public List<String> names() {
        return events.stream().map(StoredEvent::type).toList();
    }

    public <T> List<T> ofType(Class<T> type) {
        return received(type).stream().map(Received::event).toList();
    }

    /** As a consumer would get them, with ID, sequence and headers. */
    public <T> List<Received<T>> received(Class<T> type) {
        return events.stream()
                .filter(event -> event.type().equals(EventClass.of(type).name()))
                .map(event -> Incoming.of(TestEvent.asConsumed(event), null)
                        .received(serializer.deserialize(event.payload(), type)))
                .toList();
    }

    @Override
    public String toString() {
        return names().toString();
    }
}
