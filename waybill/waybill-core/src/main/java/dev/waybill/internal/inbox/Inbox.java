package dev.waybill.internal.inbox;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.Causes;
import dev.waybill.internal.inbox.ParkedTable.Parking;
import dev.waybill.internal.jdbc.Db;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One consumer's inbox. Any number of threads and instances may use it at once: all that they share is guarded by the
 * aggregates' row locks.
 */
public final class Inbox {
    private static final Logger log = LoggerFactory.getLogger(Inbox.class);

    private final String consumer;
    private final Decoder decoder;
    private final InboxSettings settings;
    private final Db db;
    private final Transactions transactions;
    private final InboxObserver observer;
    private final AtomicBoolean full = new AtomicBoolean();
    private volatile boolean mustCount = true;
    private volatile Runnable onRelease = () -> {};

    public Inbox(
            String consumer,
            Decoder decoder,
            InboxSettings settings,
            Db db,
            Transactions transactions,
            InboxObserver observer) {
        this.consumer = consumer;
        this.decoder = decoder;
        this.settings = settings;
        this.db = db;
        this.transactions = transactions;
        this.observer = observer;
    }

    public String consumer() {
        return consumer;
    }

    public Set<String> topics() {
        return decoder.handlers().stream().map(Handler::topic).collect(Collectors.toCollection(TreeSet::new));
    }

    InboxSettings settings() {
        return settings;
    }

    Db db() {
        return db;
    }

    void onRelease(Runnable listener) {
        onRelease = listener;
    }

    /**
     * Applies or parks every record, and returns true; or takes none and returns false, because too many failures are
     * parked. When it throws, no event is to blame, and the same records must be offered again.
     */
    public boolean accept(List<ConsumerRecord<byte[], byte[]>> records) {
        if (isFull()) {
            return false;
        }
        process(records.stream()
                .map(record -> Incoming.of(record, settings.typeHeader()))
                .toList());
        return true;
    }

    /** Tries a batch of the parked events that are due. Returns whether there were any. */
    public boolean retryDue() {
        List<Incoming> due = db.call(sql -> new ParkedTable(sql, consumer).due(settings.typeHeader()));
        process(due);
        return !due.isEmpty();
    }

    void releaseForThisCode() {
        db.call(sql -> {
            new ParkedTable(sql, consumer).releaseForThisCode(decoder.handlers(), settings.startAtFirstSeen());
            return sql;
        });
        // Another instance may have parked failures.
        mustCount = true;
    }

    private boolean isFull() {
        if (mustCount || full.get()) {
            mustCount = false;
            boolean now = db.call(sql -> new ParkedTable(sql, consumer).countFailures(settings.maxParked()))
                    >= settings.maxParked();
            if (full.getAndSet(now) != now) {
                log.atLevel(now ? org.slf4j.event.Level.ERROR : org.slf4j.event.Level.INFO)
                        .log(
                                now
                                        ? "Consumer {} pauses: {} events have failed or wait behind a failure (waybill.inbox.max-parked). Mend the cause, then retry or skip them."
                                        : "Consumer {} resumes: fewer than {} events are parked for failures.",
                                consumer,
                                settings.maxParked());
            }
        }
        return full.get();
    }

    /** A part that fails is split until the event at fault stands alone. Any split is safe, since each part checks sequences anew. */
    private void process(List<Incoming> events) {
        Deque<List<Incoming>> parts = new ArrayDeque<>(List.of(events));
        while (!parts.isEmpty()) {
            List<Incoming> part = parts.remove();
            if (part.isEmpty()) {
                continue;
            }
            Attempt attempt = new Attempt(consumer, decoder, settings, transactions, null);
            try {
                attempt.run(part);
            } catch (RuntimeException | Error e) {
                observer.rolledBack(consumer);
                Throwable failure = requireNonNullElse(attempt.thrown, e);
                boolean hopeless = isHopeless(attempt.failedCall, failure);
                boolean blameless = !hopeless && Blame.isInfrastructure(failure);
                if (!attempt.reachedHandlers
                        || (blameless && part.size() == 1 && !part.get(0).isParked())) {
                    throw e;
                }
                if (part.size() > 1) {
                    // A timeout or a lack of memory can come from the very size of a batch, so that is halved too.
                    List<List<Incoming>> smaller = blameless
                            ? List.of(part.subList(0, part.size() / 2), part.subList(part.size() / 2, part.size()))
                            : split(part, attempt.failedCall);
                    for (int i = smaller.size() - 1; i >= 0; i--) {
                        parts.addFirst(smaller.get(i));
                    }
                    continue;
                }
                if (blameless) {
                    // It costs no attempt, and must not hold up the other parked events.
                    log.warn(
                            "Consumer {} puts off parked event {}: {}",
                            consumer,
                            part.get(0).id(),
                            Causes.brief(failure));
                    db.call(sql -> new ParkedTable(sql, consumer)
                            .putOff(
                                    List.of(part.get(0).parkedId()),
                                    settings.backoff().after(3)));
                    continue;
                }
                log.warn("Consumer {} failed on event {}", consumer, part.get(0).id(), failure);
                attempt = new Attempt(consumer, decoder, settings, transactions, Obstacle.failed(failure, !hopeless));
                attempt.run(part);
            }
            committed(attempt);
        }
    }

    private static boolean isHopeless(Calls.@Nullable Call call, Throwable failure) {
        return call != null
                && Causes.of(failure)
                        .anyMatch(
                                cause -> call.handler().noRetryFor().stream().anyMatch(type -> type.isInstance(cause)));
    }

    /** Around the suspect if there is one, and else into single events. Either way the others run only once more. */
    private static List<List<Incoming>> split(List<Incoming> part, Calls.@Nullable Call failed) {
        if (failed == null || failed.events().size() > 1) {
            return part.stream().map(List::of).toList();
        }
        int suspect = part.indexOf(failed.events().get(0));
        return List.of(
                part.subList(0, suspect), part.subList(suspect, suspect + 1), part.subList(suspect + 1, part.size()));
    }

    private void committed(Attempt attempt) {
        for (Parking parking : attempt.parkings) {
            mustCount = true;
            if (parking.obstacle().reason() != Reason.WAITING) {
                log.warn(
                        "Consumer {} parked event {} as {} after attempt {}, {}",
                        consumer,
                        parking.event().id(),
                        parking.obstacle().reason().column(),
                        parking.attempts(),
                        parking.retryIn() != null
                                ? "and tries again in " + parking.retryIn().toMillis() + " ms"
                                : "where it waits: "
                                        + Causes.oneLine(String.valueOf(
                                                parking.obstacle().error())));
            }
        }
        observer.committed(consumer, attempt.applied, attempt.duplicates, attempt.parkings.size());
        if (attempt.released > 0) {
            onRelease.run();
        }
    }
}
