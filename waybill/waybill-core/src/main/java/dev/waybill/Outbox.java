package dev.waybill;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Publishes events with the caller's transaction: they are delivered if it commits, and never if it rolls back.
 *
 * <p>Every method needs a running read-write transaction on Waybill's {@code DataSource}, and throws
 * {@link IllegalStateException} without one. Events are checked and serialised at once, and written just before the
 * commit. An event that could not be delivered is refused with an {@link IllegalArgumentException}; the transaction
 * stays usable, and no event of that call is published.
 */
public interface Outbox {

    /** Publishes one {@link EventType} event, and returns its ID. */
    default UUID publish(Object event) {
        return publish(event, Map.of());
    }

    /** Publishes one event with Kafka headers of the caller's own, and returns its ID. */
    default UUID publish(Object event, Map<String, String> headers) {
        return publishAll(List.of(event), headers).get(0);
    }

    /** Publishes events in the given order, and returns their IDs. */
    default List<UUID> publishAll(Collection<?> events) {
        return publishAll(events, Map.of());
    }

    /** Publishes events in the given order, each with these headers, and returns their IDs. */
    List<UUID> publishAll(Collection<?> events, Map<String, String> headers);
}
