package dev.waybill.operations;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Chooses retained events. Each condition narrows the choice. */
public record Selection(
        @Nullable Instant from,
        @Nullable Instant until,
        @Nullable String aggregateType,
        @Nullable String aggregateId,
        List<UUID> ids) {

    public Selection {
        ids = List.copyOf(ids);
        if (from != null && until != null && !from.isBefore(until)) {
            throw new IllegalArgumentException("The time range is empty: " + from + " is not before " + until + ".");
        }
        if (from == null && until == null && aggregateType == null && aggregateId == null && ids.isEmpty()) {
            throw new IllegalArgumentException("Choose events by time range, aggregate or ID.");
        }
    }

    /** Events written from the first instant on, and before the second. */
    public static Selection between(Instant from, Instant until) {
        return new Selection(from, until, null, null, List.of());
    }

    public static Selection aggregate(String type, String id) {
        return new Selection(null, null, type, id, List.of());
    }

    public static Selection ids(UUID... ids) {
        return new Selection(null, null, null, null, List.of(ids));
    }
}
