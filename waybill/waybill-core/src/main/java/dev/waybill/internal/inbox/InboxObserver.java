package dev.waybill.internal.inbox;

/** Hears what inboxes have committed, for metrics. */
public interface InboxObserver {
    InboxObserver NONE = new InboxObserver() {};

    default void committed(String consumer, int applied, int duplicates, int parked) {}

    /** A transaction was rolled back, and its events will be tried again. */
    default void rolledBack(String consumer) {}
}
