package dev.waybill.operations;

import java.time.Instant;
import java.util.UUID;

/**
 * Sequence numbers that a consumer lacks, although a later event of the aggregate has arrived.
 *
 * @param waitingEventId the first event after the gap
 */
public record Gap(
        String consumer,
        String source,
        String aggregateType,
        String aggregateId,
        long firstMissing,
        long lastMissing,
        UUID waitingEventId,
        Instant since) {}
