package dev.waybill.internal.cdc;

import java.time.Duration;
import java.time.Instant;

/**
 * Decides who delivers and what to repair next, as a pure function of its own state and the {@link Facts}.
 *
 * <p>No decision here can lose an event: the checkpoint itself refuses a stream whose break is not covered. What is
 * decided is how soon events flow, and with how many duplicates.
 *
 * @param timeout the probe's, and the unit of every other wait
 * @param onCdc CDC alone delivers, and moves the checkpoint
 * @param since when {@code onCdc} last changed
 * @param calmSince since when CDC has been trusted without a break, or has been given time to start
 * @param slotMoved the present repair has moved the slot
 * @param repairs repairs since CDC last delivered alone
 * @param relapses how often in a row CDC has failed again soon after its return
 */
record Supervision(
        Duration timeout,
        boolean onCdc,
        Instant since,
        Instant calmSince,
        boolean wasTrusted,
        Instant nextRepair,
        boolean slotMoved,
        int repairs,
        int relapses) {

    enum Action {
        NONE,
        /** Move the checkpoint behind CDC. */
        CONFIRM,
        /** Raise the barrier for the present stream. */
        MARK,
        RESTART,
        /** Record the intent, and stop the connector. */
        STOP,
        /** Create or advance the slot, and raise the barrier. */
        MOVE_SLOT,
        /** Reset the offsets, start the connector, and withdraw the intent. */
        RESUME,
        WITHDRAW_INTENT
    }

    record Decision(Supervision next, Action action) {}

    /** Starts on CDC, so that a new lease holder sends no duplicates while the stream is unbroken. */
    static Supervision start(Duration timeout, Instant now) {
        return new Supervision(timeout, true, Instant.EPOCH, now, false, now, false, 0, 0);
    }

    Decision decide(Facts facts) {
        Instant now = facts.now();
        if (facts.trusted()) {
            Instant calm = wasTrusted ? calmSince : now;
            if (onCdc || !now.isBefore(calm.plus(doubled(timeout.dividedBy(5), relapses)))) {
                return new Decision(
                        new Supervision(timeout, true, onCdc ? since : now, calm, true, now, false, 0, relapses),
                        Action.CONFIRM);
            }
            return new Decision(
                    new Supervision(timeout, false, since, calm, true, nextRepair, false, repairs, relapses),
                    Action.NONE);
        }
        int relapsed = !onCdc ? relapses : now.isBefore(since.plus(timeout.multipliedBy(12))) ? relapses + 1 : 0;
        // A connector that has just come back, or has just got Kafka back, gets time to catch up by itself.
        boolean notItsTurn = wasTrusted
                || facts.connectorAway()
                || facts.halted()
                || !facts.pollingWorks()
                || (facts.streams() && facts.proven());
        Supervision next = new Supervision(
                timeout,
                false,
                onCdc ? now : since,
                notItsTurn ? now : calmSince,
                false,
                nextRepair,
                slotMoved && facts.stoppedByUs(),
                repairs,
                relapsed);
        return facts.stoppedByUs() ? next.continueRepair(facts) : next.considerRepair(facts);
    }

    private Decision considerRepair(Facts facts) {
        boolean due = !facts.now().isBefore(nextRepair);
        if (facts.connectorAway()) {
            // Nobody reads the slot, and polling delivers, so the WAL need not pile up.
            boolean trim = due
                    && facts.takeover()
                    && facts.pollingWorks()
                    && facts.slotManageable()
                    && facts.slot() == Slot.State.IDLE
                    && facts.slotLags();
            return trim ? wait(facts, timeout, Action.MOVE_SLOT) : idle();
        }
        if (facts.halted() || needsAnOperator(facts)) {
            return idle();
        }
        if (facts.streams() && facts.proven() && !facts.holds()) {
            return new Decision(this, facts.marked() ? Action.NONE : Action.MARK);
        }
        boolean failed = facts.connector() == Connector.State.FAILED;
        boolean slotSound = facts.slot() == Slot.State.IDLE || facts.slot() == Slot.State.HELD;
        if (due && failed && (!facts.takeover() || (repairs == 0 && slotSound && !facts.holds()))) {
            return repair(facts, Action.RESTART);
        }
        boolean stalled = facts.probeOverdue() && !facts.now().isBefore(calmSince.plus(timeout));
        // Polling drains a large backlog several times faster, and CDC would only send all of it again.
        boolean hopeless = facts.slot() == Slot.State.LOST || facts.largeBacklog();
        return facts.takeover() && facts.pollingWorks() && (facts.holds() || (due && (failed || hopeless || stalled)))
                ? repair(facts, Action.STOP)
                : idle();
    }

    private Decision continueRepair(Facts facts) {
        if (facts.connector() == Connector.State.MISSING || facts.connector() == Connector.State.PAUSED) {
            return new Decision(this, Action.WITHDRAW_INTENT);
        } else if (facts.connector() == Connector.State.UNREACHABLE) {
            return considerRepair(facts);
        } else if (facts.connector() != Connector.State.STOPPED) {
            return new Decision(this, Action.STOP);
        } else if (facts.slot() == Slot.State.HELD || needsAnOperator(facts)) {
            return idle();
        } else if (facts.holds()) {
            // Keep the WAL short. The move that counts is the one after the last hold, which leaves the refused rows
            // behind.
            Supervision unmoved = moved(false);
            return facts.now().isBefore(nextRepair) ? unmoved.idle() : unmoved.wait(facts, timeout, Action.MOVE_SLOT);
        } else if (!slotMoved || facts.slot() == Slot.State.LOST) {
            return new Decision(moved(true), Action.MOVE_SLOT);
        }
        // Polling first sends what the slot has skipped, so that CDC cannot overtake it.
        return facts.covered() ? wait(facts, doubled(timeout, repairs), Action.RESUME) : idle();
    }

    private static boolean needsAnOperator(Facts facts) {
        return !facts.logicalWal()
                || !facts.published()
                || facts.unsafe()
                || facts.slot() == Slot.State.FOREIGN
                || (facts.slot() == Slot.State.LOST && !facts.slotManageable());
    }

    private Decision idle() {
        return new Decision(this, Action.NONE);
    }

    private Decision repair(Facts facts, Action action) {
        Instant again = facts.now().plus(doubled(timeout.dividedBy(2), repairs));
        return new Decision(
                new Supervision(timeout, onCdc, since, facts.now(), wasTrusted, again, false, repairs + 1, relapses),
                action);
    }

    private Decision wait(Facts facts, Duration pause, Action action) {
        return new Decision(
                new Supervision(
                        timeout,
                        onCdc,
                        since,
                        calmSince,
                        wasTrusted,
                        facts.now().plus(pause),
                        slotMoved,
                        repairs,
                        relapses),
                action);
    }

    private Supervision moved(boolean moved) {
        return new Supervision(timeout, onCdc, since, calmSince, wasTrusted, nextRepair, moved, repairs, relapses);
    }

    private static Duration doubled(Duration base, int times) {
        return base.multipliedBy(1L << Math.min(times, 5));
    }
}
