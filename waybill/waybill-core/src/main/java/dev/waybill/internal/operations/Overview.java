package dev.waybill.internal.operations;

import dev.waybill.operations.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole pipeline at one moment. A part is null when it is not in use, or cannot be reached.
 *
 * @param verdict one line
 * @param writtenPerSecond events, since the previous overview
 */
public record Overview(
        Instant at,
        boolean healthy,
        String verdict,
        List<Problem> problems,
        @Nullable Relay relay,
        @Nullable ConnectorState connector,
        @Nullable SlotState slot,
        @Nullable OpenTransaction oldestTransaction,
        @Nullable Boolean kafkaReachable,
        List<ConsumerState> consumers,
        double writtenPerSecond) {

    public record Relay(
            String source,
            @Nullable String mode,
            String active,
            @Nullable String leaseHolder,
            long undelivered,
            double oldestUndeliveredSeconds,
            long failed,
            @Nullable Long probeMillis) {}

    public record ConnectorState(
            String name,
            String connector,
            String task,
            @Nullable String error) {}

    /**
     * The replication slot.
     *
     * @param lagBytes WAL that the connector has not confirmed
     * @param retainedBytes WAL that the server keeps for the slot
     * @param safeWalBytes WAL that may still be written before the slot is lost; null without a cap
     * @param secondsLeft until then at the present WAL rate, should the slot stand still
     */
    public record SlotState(
            String name,
            boolean active,
            @Nullable String walStatus,
            long lagBytes,
            long retainedBytes,
            @Nullable Long safeWalBytes,
            @Nullable Long secondsLeft) {}

    public record OpenTransaction(
            int pid, @Nullable String user, @Nullable String application, double seconds) {}

    /**
     * A consumer group.
     *
     * @param inbox null for a group that reads this database's topics into another database
     */
    public record ConsumerState(
            String name,
            @Nullable Long lag,
            @Nullable Integer members,
            @Nullable Parked inbox) {}

    public record Parked(long failed, long behind, long early, long gaps, boolean paused) {}
}
