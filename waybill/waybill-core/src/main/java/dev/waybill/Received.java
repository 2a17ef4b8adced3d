package dev.waybill;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event with what came along with it.
 *
 * @param id the same for every copy of the event
 * @param sequence 1, 2, 3 within the aggregate; 0 for a record of another outbox, which has none
 * @param time when it was written; null for a record of another outbox
 * @param headers all of the Kafka record's, as UTF-8; of several with one name, the last
 */
public record Received<T>(
        T event,
        UUID id,
        String source,
        String aggregateType,
        String aggregateId,
        long sequence,
        @Nullable Instant time,
        Map<String, String> headers) {}
