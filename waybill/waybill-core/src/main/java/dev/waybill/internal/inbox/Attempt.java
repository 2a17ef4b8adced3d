package dev.waybill.internal.inbox;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.Causes;
import dev.waybill.internal.inbox.Calls.Call;
import dev.waybill.internal.inbox.ParkedTable.Parking;
import dev.waybill.internal.inbox.ParkedTable.Turn;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.wire.AggregateKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** One transaction over some events, fresh from Kafka or parked: first all the bookkeeping, then the handlers. */
final class Attempt {
    private final String consumer;
    private final Decoder decoder;
    private final InboxSettings settings;
    private final Transactions transactions;
    private final @Nullable Obstacle knownFailure;

    private final Calls calls = new Calls();
    private final List<Long> unparked = new ArrayList<>();
    private final List<Long> stillWaiting = new ArrayList<>();

    final List<Parking> parkings = new ArrayList<>();
    int applied;
    int duplicates;
    int released;

    /** Whether a failure can be an event's. */
    boolean reachedHandlers;

    /** The call that threw, and what it threw; the rollback that follows may throw something else. */
    @Nullable
    Call failedCall;

    @Nullable
    Throwable thrown;

    /** @param knownFailure parks the one event with this, in place of calling its handler again */
    Attempt(
            String consumer,
            Decoder decoder,
            InboxSettings settings,
            Transactions transactions,
            @Nullable Obstacle knownFailure) {
        this.consumer = consumer;
        this.decoder = decoder;
        this.settings = settings;
        this.transactions = transactions;
        this.knownFailure = knownFailure;
    }

    void run(List<Incoming> events) {
        transactions.run(sql -> {
            keepBooks(sql, events);
            if (!calls.all().isEmpty()) {
                reachedHandlers = true;
                calls.all().forEach(this::invoke);
                // After a handler has swallowed an SQL error, COMMIT would roll back without a word. This throws.
                sql.execute("select");
            }
        });
    }

    private void keepBooks(Sql sql, List<Incoming> events) {
        InboxTables inbox = new InboxTables(sql, consumer);
        ParkedTable parked = new ParkedTable(sql, consumer);
        Map<AggregateKey, Sequencer> aggregates = inbox.lock(events.stream()
                .collect(Collectors.toMap(
                        Incoming::aggregate,
                        event -> new Sequencer.Mark(event.sequence(), event.time()),
                        (one, other) -> one.sequence() > other.sequence() ? one : other)));
        Set<UUID> unseen =
                inbox.claim(events.stream().filter(event -> !event.isParked()).toList());
        Map<Long, Turn> turns =
                parked.turns(events.stream().filter(Incoming::isParked).toList());
        parked.findObstacles(aggregates, turns.keySet());

        List<Incoming> open = new ArrayList<>();
        for (Incoming event : events) {
            if (event.isParked() ? turns.containsKey(event.parkedId()) : unseen.remove(event.id())) {
                open.add(event);
            } else if (!event.isParked()) {
                duplicates++;
            }
        }
        for (Incoming event : inSequence(open)) {
            place(event, requireNonNull(aggregates.get(event.aggregate())), turns.get(event.parkedId()));
        }

        inbox.save(aggregates.entrySet().stream()
                .filter(each -> each.getValue().differsFromItsRow())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        parked.remove(unparked);
        parked.putOff(stillWaiting, null);
        parked.park(parkings);
        released = parked.release(aggregates.entrySet().stream()
                .filter(each -> each.getValue().hasParked())
                .map(Map.Entry::getKey)
                .toList());
    }

    /** Sorts each aggregate's events among the places that they have in the batch, so that no other event moves. */
    private static List<Incoming> inSequence(List<Incoming> events) {
        Map<AggregateKey, Deque<Incoming>> queues = new HashMap<>();
        events.stream()
                .sorted(Comparator.comparing(Sequencer.Place::of))
                .forEach(event -> queues.computeIfAbsent(event.aggregate(), key -> new ArrayDeque<>(2))
                        .add(event));
        return events.stream()
                .map(event -> requireNonNull(queues.get(event.aggregate())).remove())
                .toList();
    }

    private void place(Incoming event, Sequencer sequencer, @Nullable Turn turn) {
        String defect = event.defect();
        if (defect != null) {
            park(event, sequencer, turn, Obstacle.unreadable(defect));
            return;
        }
        if (settings.startAtFirstSeen()) {
            sequencer.startAt(event);
        }
        // An event with an old sequence that has failed was a conflict before, and an operator has let it through.
        switch (sequencer.judge(event, turn != null && turn.reason() != Reason.WAITING)) {
            case DUPLICATE -> duplicates++;
            case CONFLICT ->
                park(
                        event,
                        sequencer,
                        turn,
                        new Obstacle(
                                Reason.CONFLICT,
                                "The aggregate is at sequence " + sequencer.last()
                                        + ", and this event, which the inbox has not seen, has " + event.sequence()
                                        + ".",
                                false));
            case WAIT -> {
                if (turn == null) {
                    parkings.add(new Parking(event, Obstacle.WAITING, 0, null));
                } else if (turn.reason() == Reason.WAITING) {
                    stillWaiting.add(event.parkedId());
                }
            }
            case NEXT -> apply(event, sequencer, turn);
        }
    }

    private void apply(Incoming event, Sequencer sequencer, @Nullable Turn turn) {

        Decoder.Result decoded = knownFailure != null ? new Decoder.Undecodable(knownFailure) : decoder.decode(event);
        if (decoded instanceof Decoder.Undecodable undecodable) {
            park(event, sequencer, turn, undecodable.obstacle());
            return;
        }
        if (decoded instanceof Decoder.Ready ready) {
            calls.add(ready.handler(), event, ready.received());
        }
        sequencer.applied(event);
        applied++;
        if (event.isParked()) {
            unparked.add(event.parkedId());
        }
    }

    private void park(Incoming event, Sequencer sequencer, @Nullable Turn turn, Obstacle obstacle) {
        int attempts = 1 + (turn == null ? 0 : turn.attempts());
        boolean retry = obstacle.retry() && attempts < settings.maxAttempts();
        parkings.add(new Parking(
                event, obstacle, attempts, retry ? settings.backoff().after(attempts) : null));
        sequencer.blockedBy(event);
    }

    private void invoke(Call call) {
        try (MDC.MDCCloseable eventId = MDC.putCloseable(
                        "eventId", describe(call, event -> event.id().toString()));
                MDC.MDCCloseable aggregateId = MDC.putCloseable(
                        "aggregateId",
                        describe(call, event -> Causes.oneLine(event.aggregate().id())))) {
            call.handler().call().accept(call.received());
            transactions.settle();
        } catch (RuntimeException | Error e) {
            failedCall = call;
            thrown = e;
            throw e;
        }
    }

    private static String describe(Call call, Function<Incoming, String> name) {
        int others = call.events().size() - 1;
        return name.apply(call.events().get(0)) + (others == 0 ? "" : " and " + others + " more");
    }
}
