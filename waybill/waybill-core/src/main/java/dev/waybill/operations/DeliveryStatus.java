package dev.waybill.operations;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of delivery, as the database knows it.
 *
 * @param mode connect, embedded or polling; null if no relay has ever run
 * @param activeRelay what delivers now: the mode, polling while it covers for CDC, or none
 * @param leaseHolder the process that runs the relay
 * @param undelivered exact up to 10,000 pending events, and estimated beyond
 * @param probeLatency how long the last probe took through CDC
 */
public record DeliveryStatus(
        @Nullable String mode,
        String activeRelay,
        @Nullable String leaseHolder,
        long undelivered,
        Duration oldestUndeliveredAge,
        long failed,
        @Nullable Duration probeLatency,
        List<Problem> problems) {

    public boolean healthy() {
        return problems.stream().allMatch(Problem::warning);
    }
}
