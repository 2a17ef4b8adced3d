package dev.waybill.operations;

import java.util.List;
import java.util.UUID;

/**
 * Inspects and mends the inboxes of this database. Each change is written to {@code waybill.audit_log} under the name
 * {@code actor}, and throws {@link IllegalArgumentException} if the event is not in a state that allows it. Waybill
 * implements this interface, and may add methods to it.
 */
public interface InboxOperations {

    /** Failures first, then what waits; each oldest first. */
    List<ParkedEvent> parked(int limit);

    /** The oldest first. */
    List<Gap> gaps(int limit);

    List<Problem> problems();

    /** Has the consumer try the event once more now. For a conflict, that means applying it despite its sequence. */
    void retry(String consumer, UUID eventId, String actor);

    /** Drops the event for good, and lets what waits behind it follow. */
    void skip(String consumer, UUID eventId, String actor);

    /** Goes on without the events that are missing before this one. Should they still come, they are parked as conflicts. */
    void skipGap(String consumer, UUID waitingEventId, String actor);
}
