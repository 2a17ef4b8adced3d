package dev.waybill.internal.cdc;

/** Debezium, wherever it runs. No method waits for its effect: {@link #observe} shows it later. */
public interface Connector {

    enum State {
        UNREACHABLE,
        MISSING,
        STARTING,
        RUNNING,
        FAILED,
        PAUSED,
        STOPPED
    }

    /**
     * The connector at one moment.
     *
     * @param detail why it is unreachable or failed
     * @param settings the last ones known
     */
    record Observation(
            State state, String detail, ConnectorSettings settings, String connectorState, String taskState) {
        public Observation(State state, String detail, ConnectorSettings settings) {
            this(state, detail, settings, state.name(), "NONE");
        }
    }

    String name();

    Observation observe();

    void restart();

    void stop();

    /** Forgets the stored offsets of a stopped connector, and starts it from where its slot stands. */
    void resumeFromSlot();

    /** This instance is no longer in charge. */
    default void resign() {}
}
