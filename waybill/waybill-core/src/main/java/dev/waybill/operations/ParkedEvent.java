package dev.waybill.operations;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event that a consumer has taken from Kafka and not applied.
 *
 * @param retryAt null while it waits for an operator, for newer code or for another event
 * @param origin topic/partition@offset
 */
public record ParkedEvent(
        String consumer,
        UUID eventId,
        String aggregateType,
        String aggregateId,
        long sequence,
        @Nullable String type,
        Reason reason,
        int attempts,
        @Nullable String error,
        Instant parkedAt,
        @Nullable Instant retryAt,
        String origin) {

    public enum Reason {
        /** Its handler, or the commit, threw. */
        FAILED,
        /** Its headers or its payload cannot be read. */
        UNREADABLE,
        /** Its payload's version is newer than the consumer's class. It is applied when newer code runs. */
        TOO_NEW,
        /** It is new, but its sequence number is taken. */
        CONFLICT,
        /** An earlier event of its aggregate is parked for one of the reasons above. */
        BEHIND,
        /** Its predecessors have not arrived. */
        EARLY
    }
}
