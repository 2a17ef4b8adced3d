package dev.waybill.internal.inbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of one aggregate's events, taken in the order of their sequence. No I/O. */
final class Sequencer {
    enum Verdict {
        NEXT,
        WAIT,
        DUPLICATE,
        CONFLICT
    }

    /** A place in the aggregate's queue. */
    record Place(long sequence, long parkedId) implements Comparable<Place> {
        static Place of(Incoming event) {
            return new Place(event.sequence(), event.parkedId());
        }

        @Override
        public int compareTo(Place other) {
            return sequence != other.sequence
                    ? Long.compare(sequence, other.sequence)
                    : Long.compare(parkedId, other.parkedId);
        }
    }

    /** How far an aggregate has come. */
    record Mark(long sequence, @Nullable Instant time) {}

    private final long lastBefore;
    private Mark stored;
    private long first;
    private long last;
    private @Nullable Instant lastTime;
    private @Nullable Place obstacle;
    private boolean hasParked;

    Sequencer(long first, long last, @Nullable Instant lastTime) {
        this.first = first;
        this.last = last;
        this.lastBefore = last;
        this.lastTime = lastTime;
        this.stored = new Mark(last, lastTime);
    }

    /** Nothing is applied yet, although the row already says so. */
    static Sequencer ofNewAggregate(Mark stored) {
        Sequencer sequencer = new Sequencer(1, 0, null);
        sequencer.stored = stored;
        return sequencer;
    }

    boolean differsFromItsRow() {
        return !stored.equals(new Mark(last, lastTime)) || (lastBefore == 0 && first != 1);
    }

    /** @param firstObstacle the first parked event that holds back later ones, apart from those being judged */
    void foundParked(@Nullable Place firstObstacle) {
        hasParked = true;
        obstacle = firstObstacle;
    }

    /** Takes the event as the aggregate's first, if nothing of the aggregate came before it. */
    void startAt(Incoming event) {
        if (last == 0 && obstacle == null && event.sequence() > 1 && (!hasParked || event.isParked())) {
            first = event.sequence();
            last = first - 1;
        }
    }

    /** @param forced an operator wants this conflicting event applied */
    Verdict judge(Incoming event, boolean forced) {
        boolean behind = obstacle != null && obstacle.compareTo(Place.of(event)) <= 0;
        if (event.sequence() > 0 && event.sequence() <= last && !(forced && !behind)) {
            return isPurgedDuplicate(event) ? Verdict.DUPLICATE : Verdict.CONFLICT;
        }
        return behind || event.sequence() > last + 1 ? Verdict.WAIT : Verdict.NEXT;
    }

    /** The inbox does not know its ID. It is an old event all the same, unless it is newer than the last applied one. */
    private boolean isPurgedDuplicate(Incoming event) {
        Instant time = event.time();
        return !event.isParked()
                && event.sequence() >= first
                && event.sequence() <= lastBefore
                && time != null
                && lastTime != null
                && !time.isAfter(lastTime);
    }

    void applied(Incoming event) {
        last = Math.max(last, event.sequence());
        Instant time = event.time();
        if (time != null && (lastTime == null || time.isAfter(lastTime))) {
            lastTime = time;
        }
    }

    void blockedBy(Incoming event) {
        if (obstacle == null || Place.of(event).compareTo(obstacle) < 0) {
            obstacle = Place.of(event);
        }
    }

    boolean hasParked() {
        return hasParked;
    }

    long first() {
        return first;
    }

    long last() {
        return last;
    }

    @Nullable
    Instant lastTime() {
        return lastTime;
    }
}
