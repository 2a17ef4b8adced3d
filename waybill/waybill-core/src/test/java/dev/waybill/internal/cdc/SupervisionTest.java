package dev.waybill.internal.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.cdc.Supervision.Action;
import dev.waybill.internal.cdc.Supervision.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SupervisionTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    /** Any facts at all, leaning to healthy ones so that every state is reached. */
    private static Facts anyFacts(Random random, Instant now) {
        BooleanSupplier rarely = () -> random.nextInt(8) == 0;
        return new Facts(
                now,
                random.nextBoolean()
                        ? Connector.State.RUNNING
                        : List.of(Connector.State.values()).get(random.nextInt(7)),
                rarely.getAsBoolean(),
                random.nextBoolean()
                        ? Slot.State.HELD
                        : List.of(Slot.State.values()).get(random.nextInt(5)),
                random.nextBoolean(),
                !rarely.getAsBoolean(),
                !rarely.getAsBoolean(),
                !rarely.getAsBoolean(),
                !rarely.getAsBoolean(),
                rarely.getAsBoolean(),
                !rarely.getAsBoolean(),
                !rarely.getAsBoolean(),
                rarely.getAsBoolean(),
                rarely.getAsBoolean(),
                !rarely.getAsBoolean(),
                random.nextInt(4) == 0,
                !rarely.getAsBoolean());
    }

    @Property(seed = "3", tries = 300)
    void noFactsLeadToAnUnsafeAction(@ForAll long seed) {
        Random random = new Random(seed);
        Supervision state = Supervision.start(TIMEOUT, START);
        for (int second = 0; second < 900; second += 3) {
            Facts facts = anyFacts(random, START.plusSeconds(second));
            Decision decision = state.decide(facts);
            Action action = decision.action();
            if (decision.next().onCdc() || action == Action.CONFIRM) {
                assertThat(facts.marked()
                                && facts.covered()
                                && facts.published()
                                && !facts.unsafe()
                                && !facts.holds()
                                && !facts.probeOverdue())
                        .isTrue();
            }
            if (facts.halted() && !facts.stoppedByUs()) {
                assertThat(action).as("an operator's pause").isEqualTo(Action.NONE);
            }
            if (!facts.takeover() && !facts.stoppedByUs()) {
                assertThat(action).isNotIn(Action.STOP, Action.MOVE_SLOT, Action.RESUME);
            }
            if (action == Action.MOVE_SLOT) {
                assertThat(facts.slot()).isNotIn(Slot.State.HELD, Slot.State.FOREIGN);
            }
            if (action == Action.MARK) {
                assertThat(facts.proven()).isTrue();
            }
            if (action == Action.RESUME) {
                assertThat(state.slotMoved() && facts.covered() && !facts.holds())
                        .isTrue();
            }
            state = decision.next();
        }
    }

    enum Blow {
        NOTHING,
        TASK_FAILS,
        SLOT_DROPPED,
        SLOT_INVALIDATED,
        NEW_HOLDER,
        SILENT_STALL,
        POISON_ROW,
        WORKER_AWAY,
        KAFKA_AWAY,
        SUPERVISOR_RESTARTS
    }

    /** A model of Debezium, the slot and polling, at one step a second. */
    private static final class World {
        Supervision state = Supervision.start(TIMEOUT, START);
        int second;
        Connector.State connector = Connector.State.RUNNING;
        Slot.State slot = Slot.State.IDLE;
        int holder,
                markedHolder = -1,
                barrierAt,
                lastProbe,
                holdUntil,
                workerAwayUntil,
                kafkaAwayUntil,
                handovers,
                repairs;
        boolean covered, intent, wrongOffsets, poisonAhead, skipped, skippedBeforeBarrier;

        void strike(Blow blow) {
            switch (blow) {
                case NOTHING -> {}
                case TASK_FAILS -> fail();
                case SLOT_DROPPED, SLOT_INVALIDATED -> {
                    fail();
                    slot = blow == Blow.SLOT_DROPPED ? Slot.State.ABSENT : Slot.State.LOST;
                    skip();
                }
                case NEW_HOLDER -> {
                    release();
                    skip();
                }
                case SILENT_STALL -> {
                    release();
                    wrongOffsets = true;
                }
                case POISON_ROW -> {
                    poisonAhead = true;
                    holdUntil = second + 40;
                }
                case WORKER_AWAY -> workerAwayUntil = second + 25;
                case KAFKA_AWAY -> kafkaAwayUntil = second + 25;
                case SUPERVISOR_RESTARTS -> state = Supervision.start(TIMEOUT, START.plusSeconds(second));
            }
        }

        void skip() {
            skipped = true;
        }

        void release() {
            slot = slot == Slot.State.HELD ? Slot.State.IDLE : slot;
        }

        void fail() {
            release();
            connector = connector == Connector.State.RUNNING ? Connector.State.FAILED : connector;
        }

        void tick() {
            second++;
            boolean kafka = second >= kafkaAwayUntil;
            boolean worker = second >= workerAwayUntil;
            if (!worker) {
                release();
            } else if (connector == Connector.State.RUNNING && (poisonAhead || slot == Slot.State.LOST)) {
                fail();
            } else if (connector == Connector.State.RUNNING && slot != Slot.State.HELD) {
                slot = Slot.State.HELD;
                holder++;
            }
            boolean flows = slot == Slot.State.HELD && kafka && !wrongOffsets;
            lastProbe = flows ? second : lastProbe;
            if (!state.onCdc() && kafka && second > barrierAt) {
                covered = true;
                skippedBeforeBarrier = false;
            }
            Decision decision = state.decide(new Facts(
                    START.plusSeconds(second),
                    worker ? connector : Connector.State.UNREACHABLE,
                    false,
                    slot,
                    true,
                    true,
                    true,
                    true,
                    flows,
                    second - lastProbe > 10,
                    slot == Slot.State.HELD && markedHolder == holder,
                    covered,
                    second < holdUntil,
                    second == kafkaAwayUntil,
                    kafka,
                    intent,
                    true));
            handovers += decision.next().onCdc() == state.onCdc() ? 0 : 1;
            state = decision.next();
            obey(decision.action());
        }

        void obey(Action action) {
            switch (action) {
                case NONE -> {}
                case CONFIRM ->
                    assertThat(skipped || skippedBeforeBarrier)
                            .as("confirmed past skipped events")
                            .isFalse();
                case MARK -> barrier(holder);
                case RESTART -> {
                    repairs++;
                    connector = Connector.State.RUNNING;
                }
                case STOP -> {
                    repairs++;
                    intent = true;
                    connector = Connector.State.STOPPED;
                    release();
                }
                case MOVE_SLOT -> {
                    slot = Slot.State.IDLE;
                    poisonAhead = false;
                    skip();
                    barrier(-1);
                }
                case RESUME -> {
                    intent = false;
                    wrongOffsets = false;
                    connector = Connector.State.RUNNING;
                }
                case WITHDRAW_INTENT -> intent = false;
            }
        }

        void barrier(int forHolder) {
            markedHolder = forHolder;
            barrierAt = second;
            covered = false;
            skippedBeforeBarrier |= skipped;
            skipped = false;
        }

        void run(int seconds) {
            IntStream.range(0, seconds).forEach(n -> tick());
        }
    }

    @Property(seed = "3", tries = 1000)
    void afterAnyFaultsCdcReturnsByItselfAndStays(@ForAll @Size(max = 25) List<Blow> blows, @ForAll long seed) {
        Random random = new Random(seed);
        World world = new World();
        for (Blow blow : blows) {
            world.strike(blow);
            world.run(random.nextInt(30));
        }
        world.run(600);
        int handovers = world.handovers;
        world.run(100);

        assertThat(world.state.onCdc()).isTrue();
        assertThat(world.intent).isFalse();
        assertThat(world.handovers).isEqualTo(handovers);
    }

    @Property(seed = "3")
    void oneFaultIsMendedWithinAMinute(@ForAll Blow blow) {
        World world = new World();
        world.run(200);
        world.strike(blow);
        world.run(60);
        assertThat(world.state.onCdc()).isTrue();
    }

    @Test
    void aTaskThatKeepsFailingDoesNotMakeTheRelayFlap() {
        World world = new World();
        for (int i = 0; i < 240; i++) {
            world.strike(Blow.TASK_FAILS);
            world.run(15);
        }
        assertThat(world.handovers).isLessThan(12);
        assertThat(world.repairs).isLessThan(40);
    }
}
