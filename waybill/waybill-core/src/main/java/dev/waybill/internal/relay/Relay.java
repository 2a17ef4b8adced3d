package dev.waybill.internal.relay;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.Trouble;
import dev.waybill.internal.Worker;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.cdc.Probe;
import dev.waybill.internal.cdc.Supervisor;
import dev.waybill.internal.delivery.Lease;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.SendFailure;
import dev.waybill.internal.kafka.Sender;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs delivery on whichever instance holds the lease.
 *
 * <p>Lease, polling, supervision and retention each have a thread, so that none waits for another's I/O. They share
 * only volatile fields; what must be exact is guarded in the database.
 */
public final class Relay implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Relay.class);
    private static final Duration SHORTEST_REST = Duration.ofMillis(5);

    private final Db db;
    private final RelaySettings settings;
    private final RelayObserver observer;
    private final Lease lease;
    private final Sender sender;
    private final Poller poller;
    private final @Nullable OutboxRetention retention;
    private final @Nullable Supervisor supervisor;
    private final Worker leasing = new Worker("waybill-lease", this::keepLease);
    private final Worker polling = new Worker("waybill-polling", this::poll);
    private final Worker supervising = new Worker("waybill-supervisor", this::supervise);
    private final Worker cleaning = new Worker("waybill-retention", this::clean);
    private volatile @Nullable Trouble pollingTrouble;
    private volatile boolean closing;
    private boolean leading;
    private Duration rest = SHORTEST_REST;

    /** @param connector the CDC to supervise; null for polling alone */
    public Relay(
            Db db, KafkaClients kafka, RelaySettings settings, @Nullable Connector connector, RelayObserver observer) {
        this.db = db;
        this.settings = settings;
        this.observer = observer;
        lease = new Lease(
                db, settings.lease(), ManagementFactory.getRuntimeMXBean().getName());
        sender = new Sender(kafka, settings.topics());
        poller = new Poller(db, lease.owner(), sender, observer);
        Duration keep = settings.retention();
        retention = keep == null ? null : new OutboxRetention(db, keep, settings.archive());
        supervisor = connector == null
                ? null
                : new Supervisor(
                        db,
                        lease.owner(),
                        connector,
                        () -> new Probe(db, kafka, settings.topics()),
                        settings.probeTimeout(),
                        settings.fallback());
    }

    public void start() {
        List.of(leasing, polling, supervising, cleaning).forEach(Worker::start);
    }

    /** Call it after a commit that published. */
    public void wake() {
        if (shouldPoll()) {
            polling.wake();
        }
    }

    public boolean isLeading() {
        return lease.isHeld();
    }

    private boolean shouldPoll() {
        return !closing && lease.isHeld() && (supervisor == null || supervisor.wantsPolling());
    }

    private Duration keepLease() {
        lease.take();
        if (lease.isHeld() != leading) {
            leading = !leading;
            log.info(
                    leading
                            ? "This instance now relays, in {} mode"
                            : "This instance no longer relays in {} mode: its lease has run out",
                    settings.mode());
            List.of(polling, supervising, cleaning).forEach(Worker::wake);
        }
        if (leading) {
            report();
        }
        return settings.lease().dividedBy(10);
    }

    /** Kafka's trouble goes first: it would also explain a probe that is overdue. */
    private void report() {
        Trouble trouble = shouldPoll() ? pollingTrouble : null;
        if (trouble == null && supervisor != null) {
            trouble = supervisor.trouble();
        }
        Duration probe = supervisor == null ? null : supervisor.probeLatency();
        db.execute(
                """
                update waybill.relay
                set mode = ?, polling = ?, fault = ?, detail = ?, remedy = ?, probe_millis = ?, retention_seconds = coalesce(?::bigint / 1000, retention_seconds)
                where owner = ? and set_config('synchronous_commit', 'off', true) = 'off'""",
                settings.mode(),
                shouldPoll(),
                trouble == null ? null : trouble.fault().name(),
                trouble == null ? null : trouble.detail(),
                trouble == null ? null : trouble.remedy(),
                probe,
                settings.retention(),
                lease.owner());
    }

    private Duration poll() throws InterruptedException {
        if (!shouldPoll()) {
            pollingTrouble = null;
            return settings.pollInterval();
        }
        try {
            rest = poller.poll(this::shouldPoll) ? SHORTEST_REST : rest.multipliedBy(2);
        } catch (RuntimeException e) {
            pollingTrouble = e instanceof SendFailure failure
                    ? failure.trouble()
                    : Fault.RELAY_FAILING.because("Polling fails: " + Causes.brief(e));
            observer.retrying();
            leasing.wake();
            throw e;
        }
        pollingTrouble = null;
        rest = Collections.min(List.of(rest, settings.pollInterval()));
        return rest;
    }

    private Duration supervise() {
        if (supervisor == null) {
            return Duration.ofDays(1);
        }
        if (!lease.isHeld()) {
            supervisor.resign();
            return settings.lease();
        }
        boolean before = supervisor.wantsPolling();
        try {
            supervisor.tick(pollingTrouble == null);
        } finally {
            if (supervisor.wantsPolling() != before) {
                observer.handedOver(!before);
                polling.wake();
                leasing.wake();
            }
        }
        return settings.probeTimeout().dividedBy(10);
    }

    private Duration clean() {
        Duration round = Duration.ofMinutes(1);
        boolean more = retention != null && lease.isHeld() && retention.removeSome();
        return more
                ? Duration.ofMillis(10)
                : Collections.min(List.of(round, requireNonNullElse(settings.retention(), round)));
    }

    @Override
    public void close() {
        closing = true;
        List.of(cleaning, supervising, polling).forEach(Worker::close);
        sender.close();
        if (supervisor != null) {
            supervisor.resign();
        }
        leasing.close();
        try {
            if (lease.isHeld()) {
                lease.release();
            }
        } catch (SqlFailure e) {
            log.warn("Could not release the lease, so the next relay waits for it to run out: {}", Causes.brief(e));
        }
    }
}
