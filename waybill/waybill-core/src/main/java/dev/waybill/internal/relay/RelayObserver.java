package dev.waybill.internal.relay;

import java.time.Duration;

/** Hears what the relay does, for metrics. Called on the relay's threads. */
public interface RelayObserver {
    RelayObserver NONE = new RelayObserver() {};

    /** Polling has sent a page. */
    default void sent(int events, Duration took) {}

    /** Polling has failed, and will try again. */
    default void retrying() {}

    default void handedOver(boolean toPolling) {}
}
