package dev.waybill.operations;

import java.time.Instant;
import java.util.UUID;

/**
 * An event that Kafka has refused.
 *
 * @param held how many later events of its aggregate wait behind it
 */
public record FailedEvent(
        UUID id,
        String aggregateType,
        String aggregateId,
        long sequence,
        String type,
        String topic,
        int bytes,
        int attempts,
        String lastError,
        Instant failedAt,
        long held) {}
