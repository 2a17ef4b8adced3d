package dev.waybill.internal.inbox;

import dev.waybill.internal.Fault;
import dev.waybill.internal.Worker;
import dev.waybill.internal.jdbc.Sql;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An inbox's background work: retries on one thread; alarms and retention on another, which no handler can hold up. */
public final class Housekeeping implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Housekeeping.class);
    private static final Duration RETRY_CHECK = Duration.ofMillis(250);
    private static final Duration ROUND = Duration.ofSeconds(2);

    private final Inbox inbox;
    private final Worker retrying;
    private final Worker tidying;
    private boolean registered;
    private Set<String> alarms = Set.of();

    public Housekeeping(Inbox inbox) {
        this.inbox = inbox;
        retrying = new Worker(
                "waybill-" + inbox.consumer() + "-retries", () -> inbox.retryDue() ? Duration.ZERO : RETRY_CHECK);
        tidying = new Worker("waybill-" + inbox.consumer() + "-housekeeping", this::tidy);
    }

    public void start() {
        inbox.onRelease(retrying::wake);
        retrying.start();
        tidying.start();
    }

    private Duration tidy() {
        InboxSettings settings = inbox.settings();
        if (!registered) {
            inbox.db()
                    .execute(
                            """
                    insert into waybill.consumer values (?, ?, ?, ?, ?)
                    on conflict (name) do update set topics = excluded.topics, retention_seconds = excluded.retention_seconds,
                                                     max_parked = excluded.max_parked, gap_seconds = excluded.gap_seconds""",
                            inbox.consumer(),
                            Sql.array("text", inbox.topics(), topic -> topic),
                            settings.retention().toSeconds(),
                            settings.maxParked(),
                            settings.gapTimeout().toSeconds());
            registered = true;
        }
        inbox.releaseForThisCode();
        reportGaps();
        long until = System.nanoTime() + ROUND.toNanos();
        while (inbox.db().call(sql -> new InboxTables(sql, inbox.consumer()).removeOld(settings.retention()))) {
            if (System.nanoTime() - until > 0) {
                return Duration.ofMillis(100);
            }
        }
        return ROUND;
    }

    private void reportGaps() {
        Set<String> now = inbox.db().call(sql -> InboxReport.gaps(sql, inbox.consumer(), true, 10)).stream()
                .map(InboxReport::describe)
                .collect(Collectors.toSet());
        now.stream()
                .filter(gap -> !alarms.contains(gap))
                .forEach(gap ->
                        log.error("{} {}", gap, Fault.SEQUENCE_GAP.because("").remedy()));
        alarms = now;
    }

    @Override
    public void close() {
        retrying.close();
        tidying.close();
    }
}
