package dev.waybill.internal.operations;

import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an audit has found. An event that is in flight or has expired is no fault, and the inbox restores the order.
 *
 * @param inFlight not yet delivered when the audit began, and not in Kafka
 * @param expired gone from Kafka, as the topic's retention allows
 * @param missing delivered by the checkpoint, and not in Kafka
 * @param altered the first copy differs from the outbox
 * @param outOfOrder the first copy comes after that of its successor
 * @param unapplied a consumer has read past it, and its inbox does not have it
 */
public record AuditReport(
        long events,
        long records,
        long duplicates,
        long inFlight,
        long failedOrHeld,
        long expired,
        Named missing,
        Named altered,
        Named outOfOrder,
        Named unapplied,
        Named parked) {

    public static final int MOST_NAMED = 1000;

    /**
     * The events of one kind.
     *
     * @param events the first 1,000
     */
    public record Named(long count, List<Entry> events) {}

    public record Entry(
            String id,
            String aggregateType,
            String aggregateId,
            long sequence,
            @Nullable String consumer) {}

    public boolean sound() {
        return missing.count() + altered.count() + unapplied.count() == 0;
    }

    static final class Tally {
        private final List<Entry> entries = new ArrayList<>();
        private long count;

        void add(String id, AggregateKey aggregate, long sequence, @Nullable String consumer) {
            if (++count <= MOST_NAMED) {
                entries.add(new Entry(id, aggregate.type(), aggregate.id(), sequence, consumer));
            }
        }

        void add(StoredEvent event, @Nullable String consumer) {
            add(event.id(), event.aggregate(), event.sequence(), consumer);
        }

        Named named() {
            return new Named(count, List.copyOf(entries));
        }
    }
}
