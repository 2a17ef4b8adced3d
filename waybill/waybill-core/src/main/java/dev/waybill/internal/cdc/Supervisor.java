package dev.waybill.internal.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.Trouble;
import dev.waybill.internal.cdc.Supervision.Action;
import dev.waybill.internal.cdc.Supervision.Decision;
import dev.waybill.internal.delivery.Checkpoint;
import dev.waybill.internal.jdbc.AuditLog;
import dev.waybill.internal.jdbc.Db;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers the {@link Facts}, and carries out what {@link Supervision} decides. One thread ticks; any may ask. */
public final class Supervisor {
    private static final Logger log = LoggerFactory.getLogger(Supervisor.class);
    private static final long LAGGING_BYTES = 64 << 20;
    private static final long LARGE_BACKLOG = 50_000;
    private static final Duration INTENT_MEMORY = Duration.ofMinutes(2);

    private final Db db;
    private final UUID owner;
    private final Checkpoint checkpoint;
    private final Connector connector;
    private final Supplier<Probe> probes;
    private final Duration timeout;
    private final boolean fallback;
    private final Instant created = Instant.now();
    private final long createdNanos = System.nanoTime();

    private volatile @Nullable Term term;
    private volatile boolean wantsPolling;

    /** When this instance last knew the stored intent to stand. A failover to a lagging standby can undo that record. */
    private Instant intentSeen = Instant.EPOCH;

    private volatile @Nullable Trouble trouble;

    /** What is remembered during one tenure of the lease. */
    private static final class Term {
        final Probe probe;
        Supervision supervision;

        @Nullable
        String stream;

        long streamSince;
        Checkpoint.@Nullable CdcCandidate candidate;
        long candidateSince;

        Term(Probe probe, Supervision supervision) {
            this.probe = probe;
            this.supervision = supervision;
        }
    }

    private record Stored(
            String database,
            @Nullable String slot,
            @Nullable String stream,
            boolean covered,
            boolean holds,
            boolean stoppedByUs,
            boolean recoveryWanted,
            long backlog) {}

    public Supervisor(
            Db db, UUID owner, Connector connector, Supplier<Probe> probes, Duration timeout, boolean fallback) {
        this.db = db;
        this.owner = owner;
        this.checkpoint = new Checkpoint(db, owner);
        this.connector = connector;
        this.probes = probes;
        this.timeout = timeout;
        this.fallback = fallback;
    }

    public boolean wantsPolling() {
        return wantsPolling;
    }

    public @Nullable Trouble trouble() {
        return trouble;
    }

    public @Nullable Duration probeLatency() {
        Term present = term;
        return present == null ? null : present.probe.latency();
    }

    public void tick(boolean pollingWorks) {
        Term present = term;
        if (present == null) {
            present = new Term(probes.get(), Supervision.start(timeout, now()));
            present.probe.start();
            term = present;
        }
        try {
            step(present, pollingWorks);
            present.probe.send();
        } catch (RuntimeException e) {
            // Without supervision nobody can vouch for CDC.
            wantsPolling |= fallback;
            trouble = Fault.RELAY_FAILING.because("Supervising CDC fails: " + Causes.brief(e));
            throw e;
        }
    }

    public void resign() {
        Term ending = term;
        term = null;
        wantsPolling = false;
        trouble = null;
        if (ending != null) {
            connector.resign();
            ending.probe.close();
        }
    }

    private void step(Term present, boolean pollingWorks) {
        Connector.Observation seen = connector.observe();
        Stored stored = stored();
        if (stored.stoppedByUs()) {
            intentSeen = now();
        } else if (seen.state() == Connector.State.STOPPED
                && intentSeen.plus(INTENT_MEMORY).isAfter(now())) {
            recordIntent(true);
            stored = stored();
        }
        Slot slot = new Slot(
                db,
                seen.settings()
                        .slot()
                        .orElse(requireNonNullElse(stored.slot(), ConnectorSettings.slotFor(stored.database(), ""))));
        Slot.Observation slotSeen = slot.observe(seen.settings().publication());
        if (!Objects.equals(slotSeen.stream(), present.stream)) {
            present.stream = slotSeen.stream();
            present.streamSince = System.nanoTime();
            present.candidate = null;
        }
        db.execute("""
                update waybill.relay set slot = ?, connector = ?
                where owner = ? and (slot, connector) is distinct from (?, ?) and set_config('synchronous_commit', 'off', true) = 'off'""", slot.name(), connector.name(), owner, slot.name(), connector.name());
        Facts facts = new Facts(
                now(),
                seen.state(),
                !seen.settings().unsafe().isEmpty(),
                slotSeen.state(),
                slotSeen.lagBytes() > LAGGING_BYTES,
                slotSeen.manageable(),
                slotSeen.logicalWal(),
                slotSeen.published(),
                present.probe.answeredSince(present.streamSince),
                present.probe.isOverdue(timeout),
                present.stream != null && present.stream.equals(stored.stream()),
                stored.covered(),
                stored.holds(),
                stored.backlog() > LARGE_BACKLOG,
                pollingWorks,
                stored.stoppedByUs(),
                fallback || stored.recoveryWanted() || stored.stoppedByUs());
        Decision decision = present.supervision.decide(facts);
        Trouble found = Troubles.describe(facts, seen, slot, present.probe.readFailure());
        // Our own stop explains nothing, so the cause of a repair stays on show while it lasts.
        if (!facts.stoppedByUs() || trouble == null || facts.fault() != Fault.PROBE_OVERDUE) {
            trouble = found;
        }
        boolean polling = !decision.next().onCdc() && facts.takeover();
        if (polling != wantsPolling) {
            wantsPolling = polling;
            announce(polling, found);
        }
        if (decision.action() != Action.NONE
                && decision.action() != Action.CONFIRM
                && decision.action() != Action.MARK
                && !stillLeads()) {
            return;
        }
        // A move that fails must be made again; any other repair that fails counts, so that the next one waits.
        if (decision.action() != Action.MOVE_SLOT) {
            present.supervision = decision.next();
        }
        act(decision.action(), present, slot, slotSeen, facts);
        present.supervision = decision.next();
    }

    private void act(Action action, Term present, Slot slot, Slot.Observation seen, Facts facts) {
        switch (action) {
            case NONE -> {}
            case CONFIRM -> confirm(present, seen);
            case MARK -> checkpoint.raiseBarrier(present.stream);
            case RESTART -> {
                audit("restart-connector", connector.name(), cause());
                connector.restart();
            }
            case STOP -> {
                if (!facts.stoppedByUs()) {
                    recordIntent(true);
                    audit("stop-connector", connector.name(), cause());
                }
                connector.stop();
            }
            case MOVE_SLOT -> {
                if (facts.slotManageable()) {
                    slot.moveToPresent(seen.state());
                    if (seen.state() != Slot.State.IDLE) {
                        audit(
                                "create-slot",
                                slot.name(),
                                "The slot was " + seen.state().name().toLowerCase(Locale.ROOT) + ".");
                    }
                }
                checkpoint.raiseBarrier(null);
            }
            case RESUME -> {
                connector.resumeFromSlot();
                recordIntent(false);
                audit("resume-connector", connector.name(), "Polling has sent what the slot skipped.");
            }
            case WITHDRAW_INTENT -> recordIntent(false);
        }
    }

    /** Asks for a later probe besides the slot's word, since a connector with wrong offsets can confirm what it skipped. */
    private void confirm(Term present, Slot.Observation seen) {
        Checkpoint.CdcCandidate candidate = present.candidate;
        if (candidate != null) {
            if (seen.confirmedLsn() < candidate.lsn() || !present.probe.answeredSince(present.candidateSince)) {
                return;
            }
            checkpoint.promote(candidate.token());
        }
        present.candidate =
                checkpoint.proposeForCdc(requireNonNull(present.stream)).orElse(null);
        present.candidateSince = System.nanoTime();
        db.execute(
                "update waybill.relay set recovery_wanted = false where recovery_wanted and set_config('synchronous_commit', 'off', true) = 'off'");
    }

    private Stored stored() {
        return db.call(sql -> sql.one(
                """
                select current_database(), r.slot, c.stream, coalesce(pg_snapshot_xmin(c.snapshot) > c.barrier, false),
                       exists (select from waybill.hold), r.stopped_connector, r.recovery_wanted,
                       (select max(position) from waybill.outbox) - greatest(c.high_position, c.sent_through)
                from waybill.relay r, waybill.checkpoint c""",
                row -> new Stored(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getLong(8))));
    }

    /** Gathering facts can take long, and a repair must not cross that of a new lease holder. */
    private boolean stillLeads() {
        return db.call(sql -> sql.test(
                "select coalesce(owner = ? and lease_until > clock_timestamp(), false) from waybill.relay", owner));
    }

    /** Flushed, because a stop whose intent a crash had undone would pass for an operator's. */
    private void recordIntent(boolean stopped) {
        intentSeen = stopped ? now() : Instant.EPOCH;
        db.execute(
                "update waybill.relay set stopped_connector = ? where set_config('synchronous_commit', 'local', true) = 'local'",
                stopped);
    }

    private void announce(boolean polling, @Nullable Trouble found) {
        String cause = !polling
                ? "CDC is seen to deliver, and polling has covered the break."
                : found == null
                        ? "The CDC stream is new, and polling covers what it may have skipped."
                        : found.detail();
        audit("handover", polling ? "polling" : "cdc", cause);
    }

    private String cause() {
        Trouble known = trouble;
        return known == null ? "Polling drains a large backlog." : known.detail();
    }

    private void audit(String action, String subject, String detail) {
        log.info("{} {}: {}", action.equals("handover") ? "Handover to" : action, subject, detail);
        db.unhurried(sql -> AuditLog.add(sql, AuditLog.RELAY, action, subject, detail));
    }

    /** Only differences count, and they must not jump with the wall clock. */
    private Instant now() {
        return created.plusNanos(System.nanoTime() - createdNanos);
    }
}
