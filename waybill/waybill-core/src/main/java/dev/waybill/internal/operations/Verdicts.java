package dev.waybill.internal.operations;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.operations.Overview.ConsumerState;
import dev.waybill.internal.operations.Overview.OpenTransaction;
import dev.waybill.internal.operations.Overview.SlotState;
import dev.waybill.operations.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges figures. No I/O. */
final class Verdicts {
    private static final long LAGGING_SECONDS = 60;

    private Verdicts() {}

    static List<Problem> of(
            Overview.@Nullable Relay relay,
            @Nullable SlotState slot,
            @Nullable OpenTransaction transaction,
            Duration longTransaction,
            List<ConsumerState> consumers) {
        List<Problem> problems = new ArrayList<>();
        if (relay != null && relay.failed() == 0 && relay.oldestUndeliveredSeconds() > LAGGING_SECONDS) {
            problems.add(Fault.DELIVERY_LAGGING
                    .because("The oldest of " + relay.undelivered() + " undelivered events is "
                            + (long) relay.oldestUndeliveredSeconds() + " s old.")
                    .toProblem(false));
        }
        Long safe = slot == null ? null : slot.safeWalBytes();
        if (slot != null && ("unreserved".equals(slot.walStatus()) || (safe != null && safe < slot.retainedBytes()))) {
            problems.add(Fault.SLOT_FILLING
                    .because("The slot " + slot.name() + " keeps " + (slot.retainedBytes() >> 20)
                            + " MB of WAL, more than half of its cap.")
                    .toProblem(true));
        }
        if (transaction != null && transaction.seconds() > longTransaction.toSeconds()) {
            problems.add(Fault.LONG_TRANSACTION
                    .because("The transaction of process " + transaction.pid() + " has been open for "
                            + (long) transaction.seconds() + " s.")
                    .toProblem(true));
        }
        for (ConsumerState consumer : consumers) {
            if (Objects.equals(consumer.members(), 0) && requireNonNullElse(consumer.lag(), 0L) > 0) {
                // Another team's group may be idle on purpose.
                problems.add(Fault.CONSUMER_DOWN
                        .because("Consumer " + Causes.oneLine(consumer.name()) + " has no running member, and "
                                + consumer.lag() + " records to read.")
                        .toProblem(consumer.inbox() == null));
            }
        }
        return problems;
    }

    static String line(Overview.@Nullable Relay relay, List<Problem> problems) {
        Optional<Problem> worst =
                problems.stream().filter(problem -> !problem.warning()).findFirst();
        if (worst.isPresent() || relay == null) {
            boolean covered = relay != null
                    && relay.active().equals("polling")
                    && !"polling".equals(relay.mode())
                    && problems.stream()
                            .allMatch(problem -> problem.warning()
                                    || problem.stage().equals("slot")
                                    || problem.stage().equals("connector"));
            return (covered ? "DEGRADED: polling delivers in place of CDC. " : "PROBLEM: ")
                    + worst.map(Problem::detail).orElse("");
        }
        return "OK: events flow through " + relay.active()
                + (problems.isEmpty()
                        ? "."
                        : ", with " + problems.size() + (problems.size() == 1 ? " warning." : " warnings."));
    }
}
