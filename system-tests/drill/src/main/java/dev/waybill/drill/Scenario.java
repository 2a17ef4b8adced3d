package dev.waybill.drill;

import java.util.Locale;
import java.util.function.Consumer;

/** The faults. Those that restart a JVM are drawn less often, since they take longest. */
enum Scenario {
    KILL_SERVICE(2, Needs.NOTHING, fault -> fault.kill(fault.instance())),
    FREEZE_SERVICE(4, Needs.NOTHING, fault -> fault.freeze(fault.instance())),
    KILL_CONNECT(1, Needs.CONNECT, fault -> fault.kill(fault.worker())),
    FREEZE_CONNECT(4, Needs.CONNECT, fault -> fault.freeze(fault.worker())),
    LOSE_BROKER(1, Needs.NOTHING, fault -> fault.kill(fault.broker())),
    FREEZE_BROKER(4, Needs.NOTHING, fault -> fault.freeze(fault.broker())),
    KILL_DATABASE(4, Needs.NOTHING, Injection::killDatabase),
    FREEZE_DATABASE(
            4, Needs.NOTHING, fault -> fault.freeze(fault.side().database.server())),
    CUT_CONNECTION(5, Needs.NOTHING, Injection::cutConnection),
    DROP_SLOT(3, Needs.CDC, Injection::dropSlot),
    ADVANCE_SLOT(3, Needs.CDC, Injection::advanceSlot),
    INVALIDATE_SLOT(2, Needs.CDC, Injection::invalidateSlot),
    DELETE_OFFSETS(2, Needs.CONNECT, Injection::deleteOffsets),
    PROMOTE_STANDBY(2, Needs.NOTHING, Injection::promoteStandby),
    POISON_EVENT(3, Needs.NOTHING, Injection::poison),
    LONG_TRANSACTION(4, Needs.NOTHING, Injection::longTransaction),
    ROLLING_RESTART(0, Needs.NOTHING, Injection::rollingRestart);

    private enum Needs {
        NOTHING,
        CDC,
        CONNECT
    }

    /** After each has been drawn once. */
    final int weight;

    private final Needs needs;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda without state.
    final Consumer<Injection> action;

    Scenario(int weight, Needs needs, Consumer<Injection> action) {
        this.weight = weight;
        this.needs = needs;
        this.action = action;
    }

    boolean fits(String mode) {
        return needs == Needs.NOTHING || mode.equals("connect") || (needs == Needs.CDC && mode.equals("embedded"));
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
