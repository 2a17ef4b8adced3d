package dev.waybill.internal.cdc;

import dev.waybill.internal.Fault;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the supervisor sees at one moment.
 *
 * @param unsafe the connector's settings let it drop events
 * @param proven a probe has passed through the slot's present holder
 * @param marked the checkpoint's barrier was raised for the present stream
 * @param covered polling has passed the barrier
 * @param stoppedByUs we have recorded the intent to stop the connector
 * @param takeover polling may be used
 */
record Facts(
        Instant now,
        Connector.State connector,
        boolean unsafe,
        Slot.State slot,
        boolean slotLags,
        boolean slotManageable,
        boolean logicalWal,
        boolean published,
        boolean proven,
        boolean probeOverdue,
        boolean marked,
        boolean covered,
        boolean holds,
        boolean largeBacklog,
        boolean pollingWorks,
        boolean stoppedByUs,
        boolean takeover) {

    /** CDC is known to have delivered everything, and is seen to go on. */
    boolean trusted() {
        return marked && covered && streams() && !holds && !stoppedByUs;
    }

    /** Connect's REST API may be away while its task streams, so the slot and the probe decide. */
    boolean streams() {
        return slot == Slot.State.HELD
                && published
                && !unsafe
                && !probeOverdue
                && connector != Connector.State.FAILED
                && !halted();
    }

    boolean halted() {
        return connector == Connector.State.PAUSED || connector == Connector.State.STOPPED;
    }

    boolean connectorAway() {
        return connector == Connector.State.UNREACHABLE || connector == Connector.State.MISSING;
    }

    /** The deepest cause first. Null while CDC works, or is only starting. */
    @Nullable
    Fault fault() {
        if (!logicalWal) {
            return Fault.WAL_LEVEL;
        } else if (!published) {
            return Fault.PUBLICATION;
        } else if (slot == Slot.State.FOREIGN) {
            return Fault.SLOT_FOREIGN;
        } else if (slot == Slot.State.LOST) {
            return Fault.SLOT_LOST;
        } else if (connectorAway() && !trusted()) {
            return connector == Connector.State.MISSING ? Fault.CONNECTOR_MISSING : Fault.CONNECT_UNREACHABLE;
        } else if (halted() && !stoppedByUs) {
            return Fault.CONNECTOR_PAUSED;
        } else if (unsafe) {
            return Fault.CONNECTOR_UNSAFE;
        } else if (connector == Connector.State.FAILED) {
            return Fault.CONNECTOR_FAILED;
        } else if (holds) {
            return Fault.EVENTS_FAILED;
        } else if (slot == Slot.State.ABSENT) {
            return Fault.SLOT_MISSING;
        }
        return probeOverdue ? Fault.PROBE_OVERDUE : null;
    }
}
