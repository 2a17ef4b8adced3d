package dev.waybill.internal;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Capped exponential delays, with jitter so that instances do not retry in step. */
public record Backoff(Duration first, Duration cap) {

    /** The delay after the given number of failures in a row: between half of the doubled delay and all of it. */
    public Duration after(int failures) {
        double full = Math.min(first.toMillis() * Math.pow(2, Math.max(0, failures - 1)), (double) cap.toMillis());
        return Duration.ofMillis((long) (full * ThreadLocalRandom.current().nextDouble(0.5, 1)));
    }
}
