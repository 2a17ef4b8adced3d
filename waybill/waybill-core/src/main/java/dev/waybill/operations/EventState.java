package dev.waybill.operations;

/** How far a published event has come. */
public enum EventState {
    /** Not yet known to be in Kafka. Under CDC, this knowledge trails delivery by a few seconds. */
    PENDING,
    /** Kafka has acknowledged it. */
    DELIVERED,
    /** Kafka has refused it. It is tried again, and waits for a change to the topic or for an operator. */
    FAILED,
    /** An earlier event of its aggregate has failed. */
    HELD
}
