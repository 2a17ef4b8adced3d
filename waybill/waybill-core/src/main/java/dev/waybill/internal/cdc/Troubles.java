package dev.waybill.internal.cdc;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.Trouble;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts the supervisor's findings into words. */
public final class Troubles {
    private Troubles() {}

    /** What can be told of CDC from outside, without a probe, when no supervisor runs. */
    public static @Nullable Trouble seenFromOutside(Connector.Observation connector, Slot slot, boolean stoppedByUs) {
        Slot.Observation seen = slot.observe(connector.settings().publication());
        Facts facts = new Facts(
                Instant.EPOCH,
                connector.state(),
                !connector.settings().unsafe().isEmpty(),
                seen.state(),
                false,
                true,
                seen.logicalWal(),
                seen.published(),
                false,
                false,
                false,
                false,
                false,
                false,
                true,
                stoppedByUs,
                true);
        return describe(facts, connector, slot, null);
    }

    static @Nullable Trouble describe(
            Facts facts, Connector.Observation connector, Slot slot, @Nullable String probeFailure) {
        Fault fault = facts.fault();
        if (fault == null) {
            return facts.trusted() || facts.takeover()
                    ? null
                    : Fault.CDC_UNVERIFIED.because(
                            "CDC may have skipped events, and waybill.relay.fallback is false, so they stay pending.");
        }
        String publication = connector.settings().publication();
        Trouble trouble = fault.because(
                switch (fault) {
                    case WAL_LEVEL -> "PostgreSQL's wal_level is not logical.";
                    case PUBLICATION ->
                        "The publication " + publication + " does not carry every insert into waybill.outbox.";
                    case SLOT_FOREIGN -> "The slot " + slot.name() + " belongs to another database or plugin.";
                    case SLOT_LOST ->
                        "The slot " + slot.name() + " is lost: it was invalidated, or lies beyond the server's WAL.";
                    case SLOT_MISSING -> "The slot " + slot.name() + " does not exist.";
                    case CONNECTOR_PAUSED ->
                        "An operator has " + connector.state().name().toLowerCase(Locale.ROOT) + " the connector.";
                    case CONNECTOR_UNSAFE ->
                        "The connector may drop events: "
                                + Causes.oneLine(
                                        String.join(", ", connector.settings().unsafe())) + ".";
                    case CONNECTOR_FAILED -> "The connector's task has failed: " + connector.detail();
                    case EVENTS_FAILED -> "CDC waits until no event is held.";
                    case PROBE_OVERDUE ->
                        "The probe has not come back through CDC; the connector is " + connector.state()
                                + (probeFailure == null ? "." : ", and reading the probe fails: " + probeFailure);
                    default -> connector.detail();
                });
        if (fault == Fault.PUBLICATION) {
            return trouble.withRemedy(publicationRemedy(publication));
        }
        if (!facts.slotManageable()
                && (fault == Fault.SLOT_LOST || (fault == Fault.CONNECTOR_FAILED && facts.slot() == Slot.State.IDLE))) {
            return trouble.withRemedy("This role may not manage slots. Give it REPLICATION, or run as one that has it: "
                    + slot.repairByHand(facts.slot()));
        }
        return trouble;
    }

    private static String publicationRemedy(String publication) {
        String name = '"' + publication.replace("\"", "\"\"") + '"';
        return "Run: alter publication " + name + " set table waybill.outbox, waybill.heartbeat; alter publication "
                + name + " set (publish = 'insert'); or, if it is gone: create publication " + name
                + " for table waybill.outbox, waybill.heartbeat with (publish = 'insert');";
    }
}
