package dev.waybill.internal;

import java.util.Locale;

/** The ways in which the flow of events can be troubled. Each has a section in docs/runbook.md, named by its code. */
public enum Fault {
    NO_RELAY(Stage.OUTBOX, "Start the application, or a process with waybill.relay.enabled=true."),
    RELAY_FAILING(Stage.OUTBOX, "See the log of the instance that holds the lease."),
    DATABASE_UNREACHABLE(Stage.OUTBOX, "Check PostgreSQL, and the URL and credentials in use."),
    DELIVERY_LAGGING(
            Stage.OUTBOX,
            "If no other problem explains it, the relay is slower than the writers. See docs/performance.md."),
    LONG_TRANSACTION(Stage.OUTBOX, "End it. It keeps WAL and dead rows, and delays CDC's return after a break."),
    SLOT_FILLING(
            Stage.SLOT,
            "Get the connector running, or raise max_slot_wal_keep_size. If the slot is lost, Waybill replaces it."),
    CONSUMER_DOWN(Stage.CONSUMERS, "Start the service that runs this consumer."),
    EVENTS_FAILED(Stage.KAFKA, "Raise the topic's limit, or retry, correct or discard the event: waybill failed"),
    WAL_LEVEL(Stage.SLOT, "Run: alter system set wal_level = logical; then restart PostgreSQL."),
    PUBLICATION(Stage.SLOT, "Publish the inserts of waybill.outbox and waybill.heartbeat, with no row filter."),
    SLOT_MISSING(Stage.SLOT, "Waybill creates the slot again. To do it now: waybill recover"),
    SLOT_LOST(Stage.SLOT, "Waybill replaces the slot. To do it now: waybill recover"),
    SLOT_FOREIGN(Stage.SLOT, "Give this database's connector a slot.name of its own."),
    SLOT_ABANDONED(Stage.SLOT, "Delete its connector if there is one, then run: waybill recover --drop-abandoned"),
    CONNECT_UNREACHABLE(Stage.CONNECTOR, "Start Kafka Connect, or correct waybill.connect.url."),
    CONNECTOR_MISSING(
            Stage.CONNECTOR,
            "Register the connector (waybill connector prints its JSON), or correct waybill.connect.connector."),
    CONNECTOR_FAILED(Stage.CONNECTOR, "Waybill restarts the task. If the error stays, mend what it names."),
    CONNECTOR_PAUSED(Stage.CONNECTOR, "Resume it when you are done; until then its slot keeps WAL."),
    CONNECTOR_UNSAFE(Stage.CONNECTOR, "Remove that setting from the connector."),
    PROBE_OVERDUE(
            Stage.CONNECTOR,
            "Waybill restarts CDC from the present WAL position. If that does not help, see the worker's log."),
    CDC_UNVERIFIED(Stage.CONNECTOR, "Let polling resend what may be missing: waybill recover"),
    KAFKA_UNREACHABLE(Stage.KAFKA, "Check the brokers. Events wait in the outbox, and are sent when Kafka is back."),
    KAFKA_SETUP(Stage.KAFKA, "Create the topic, or mend the credentials or the ACLs that the error names."),
    EVENTS_PARKED(Stage.CONSUMERS, "Mend the cause, then retry or skip the events: waybill parked"),
    CONSUMER_PAUSED(
            Stage.CONSUMERS,
            "Mend the cause, then retry or skip the events (waybill parked), or raise waybill.inbox.max-parked."),
    SEQUENCE_GAP(
            Stage.CONSUMERS,
            "Replay the missing events from their source (waybill replay), or go on without them (waybill parked skip-gap)."),
    MANY_EARLY(
            Stage.CONSUMERS,
            "Look for a partition that lags. If the consumer joined after the topic's start, see waybill.inbox.start.");

    public enum Stage {
        OUTBOX,
        SLOT,
        CONNECTOR,
        KAFKA,
        CONSUMERS
    }

    private final Stage stage;
    private final String remedy;

    Fault(Stage stage, String remedy) {
        this.stage = stage;
        this.remedy = remedy;
    }

    public Stage stage() {
        return stage;
    }

    public String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Trouble because(String detail) {
        return new Trouble(this, detail, remedy);
    }
}
