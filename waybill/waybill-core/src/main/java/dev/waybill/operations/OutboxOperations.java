package dev.waybill.operations;

import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Inspects and mends delivery. It works from any instance, and outside the caller's transaction. Each change is written
 * to {@code waybill.audit_log} under the name {@code actor}. Waybill implements this interface, and may add methods to it.
 */
public interface OutboxOperations {

    /** Its cost does not grow with the number of retained events. */
    DeliveryStatus status();

    /** Empty for an event that is unknown, or that retention has removed. */
    Optional<EventState> state(UUID eventId);

    /** The oldest failures first. */
    List<FailedEvent> failed(int limit);

    /**
     * Has the relay try a failed event again now.
     *
     * @throws IllegalArgumentException if the event is not failed
     */
    void retry(UUID eventId, String actor);

    /** As {@link #retry(UUID, String)}, with another payload. The outbox keeps the original. */
    void retry(UUID eventId, byte[] correctedPayload, String actor);

    /** Sends a marker in place of a failed event, so that consumers see no gap and what waits behind it can follow. */
    void discard(UUID eventId, String actor);

    /** Sends delivered events again, in order and with their IDs, and returns their number. Inboxes that have them ignore them. */
    long replay(Selection selection, String actor);

    /** Lets polling cover the last break of CDC and repair the slot, once, although {@code waybill.relay.fallback} is false. */
    void recover(String actor);

    /** Drops the idle slots that an earlier relay mode has left behind, and returns their names. */
    List<String> dropAbandonedSlots(String actor);
}
