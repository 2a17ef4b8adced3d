package dev.waybill.internal.operations;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.Trouble;
import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.cdc.ConnectorSettings;
import dev.waybill.internal.cdc.Slot;
import dev.waybill.internal.cdc.Troubles;
import dev.waybill.internal.inbox.InboxReport;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.internal.kafka.SendFailure;
import dev.waybill.internal.operations.DatabaseReading.Mark;
import dev.waybill.internal.operations.Overview.ConnectorState;
import dev.waybill.internal.operations.Overview.ConsumerState;
import dev.waybill.internal.operations.Overview.SlotState;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Makes overviews, from whichever of PostgreSQL, Connect and Kafka answer. For one thread. */
public final class Inspector implements AutoCloseable {
    private static final long DISCOVERY_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long SHORTEST_SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Pipeline pipeline;
    private final Db db;
    private final Duration longTransaction;
    private @Nullable Admin admin;
    private @Nullable Mark mark;
    private Map<String, Set<String>> readers = Map.of();
    private long nextDiscovery = System.nanoTime();

    private record Rates(double written, @Nullable SlotState slot) {}

    public Inspector(Pipeline pipeline) {
        this(pipeline, Duration.ofMinutes(5));
    }

    public Inspector(Pipeline pipeline, Duration longTransaction) {
        this.longTransaction = longTransaction;
        this.pipeline = pipeline;
        this.db = pipeline.db().withTimeout(Duration.ofSeconds(5));
    }

    public Overview inspect() {
        List<Problem> problems = new ArrayList<>();
        DatabaseReading reading = attempt(
                problems,
                () -> db.call(sql -> {
                    mark = mark == null ? Mark.now(sql) : mark;
                    return DatabaseReading.read(sql);
                }));
        ConnectApi connect = reading == null || reading.row().usesConnect(pipeline) ? pipeline.connect() : null;
        Connector.Observation connector = connect == null ? null : connect.observe();
        if (reading != null) {
            attempt(problems, () -> problems.addAll(relayProblems(reading, connector)));
            problems.addAll(reading.inboxProblems());
        }
        Map<String, ConsumerGroups.Progress> progress = pipeline.kafka() == null ? null : askKafka(reading, problems);
        Rates rates = reading == null ? null : attempt(problems, () -> rates(reading, connector));

        Overview.Relay relay = reading == null ? null : relay(reading);
        SlotState slot = rates == null ? null : rates.slot();
        Overview.OpenTransaction transaction = reading == null ? null : reading.oldestTransaction();
        List<ConsumerState> consumers = consumers(reading, requireNonNullElse(progress, Map.of()));
        problems.addAll(Verdicts.of(relay, slot, transaction, longTransaction, consumers));
        List<Problem> ordered = problems.stream()
                .distinct()
                .sorted(Comparator.comparing(Problem::warning))
                .toList();
        return new Overview(
                Instant.now(),
                ordered.stream().allMatch(Problem::warning),
                Verdicts.line(relay, ordered),
                ordered,
                relay,
                connect == null || connector == null
                        ? null
                        : new ConnectorState(
                                connect.name(),
                                connector.connectorState(),
                                connector.taskState(),
                                connector.detail().isEmpty() ? null : connector.detail()),
                slot,
                transaction,
                pipeline.kafka() == null ? null : Boolean.valueOf(progress != null),
                consumers,
                rates == null ? 0 : rates.written());
    }

    private static <T> @Nullable T attempt(List<Problem> problems, Supplier<T> query) {
        try {
            return query.get();
        } catch (SqlFailure e) {
            problems.add(Fault.DATABASE_UNREACHABLE
                    .because("The database cannot be read: " + Causes.oneLine(String.valueOf(e.getMessage())))
                    .toProblem(false));
            return null;
        }
    }

    /** A supervisor knows more than can be seen from here, and knows when a break is only a start. */
    private List<Problem> relayProblems(DatabaseReading reading, Connector.@Nullable Observation connector) {
        List<Problem> problems = new ArrayList<>();
        RelayRow row = reading.row();
        if (!row.leased() && row.usesCdc(pipeline)) {
            Connector.Observation seen = requireNonNullElse(
                    connector, new Connector.Observation(Connector.State.RUNNING, "", new ConnectorSettings(Map.of())));
            Trouble trouble = Troubles.seenFromOutside(seen, new Slot(db, row.slotName(connector)), row.stoppedByUs());
            if (trouble != null) {
                problems.add(trouble.toProblem(false));
            }
        }
        problems.addAll(reading.delivery().problems());
        return problems;
    }

    private @Nullable Map<String, ConsumerGroups.Progress> askKafka(
            @Nullable DatabaseReading reading, List<Problem> problems) {
        try {
            admin = admin == null ? pipeline.requireKafka().newAdmin() : admin;
            ConsumerGroups groups = new ConsumerGroups(admin);
            groups.ping();
            if (reading != null && !reading.topics().isEmpty() && System.nanoTime() - nextDiscovery >= 0) {
                readers = groups.reading(reading.topics());
                nextDiscovery = System.nanoTime() + DISCOVERY_NANOS / (readers.isEmpty() ? 6 : 1);
            }
            Map<String, Set<String>> wanted = new HashMap<>(readers);
            wanted.putAll(reading == null ? Map.of() : reading.consumerTopics());
            return groups.progress(wanted);
        } catch (KafkaException e) {
            close();
            // It is the likely cause of whatever else is wrong with delivery, so it goes first.
            problems.removeIf(problem -> problem.code().equals(Fault.KAFKA_UNREACHABLE.code()));
            problems.add(
                    reading == null ? problems.size() : 0,
                    SendFailure.faultOf(e)
                            .because("Kafka does not answer: " + Causes.brief(e))
                            .toProblem(false));
            return null;
        }
    }

    private Rates rates(DatabaseReading reading, Connector.@Nullable Observation connector) {
        Mark earlier = requireNonNull(mark);
        LockSupport.parkNanos(earlier.nanos() + SHORTEST_SAMPLE_NANOS - System.nanoTime());
        return db.call(sql -> {
            Mark now = Mark.now(sql);
            mark = now;
            double seconds = now.secondsSince(earlier);
            return new Rates(
                    now.eventsSince(earlier, sql) / seconds,
                    reading.row().usesCdc(pipeline)
                            ? DatabaseReading.slot(
                                    sql, reading.row().slotName(connector), (now.lsn() - earlier.lsn()) / seconds)
                            : null);
        });
    }

    private static Overview.Relay relay(DatabaseReading reading) {
        DeliveryStatus status = reading.delivery();
        Duration probe = status.probeLatency();
        return new Overview.Relay(
                reading.row().source(),
                status.mode(),
                status.activeRelay(),
                status.leaseHolder(),
                status.undelivered(),
                status.oldestUndeliveredAge().toMillis() / 1000.0,
                status.failed(),
                probe == null ? null : probe.toMillis());
    }

    private static List<ConsumerState> consumers(
            @Nullable DatabaseReading reading, Map<String, ConsumerGroups.Progress> progress) {
        Map<String, Overview.Parked> inboxes = new HashMap<>();
        for (InboxReport.Counts counts : reading == null ? List.<InboxReport.Counts>of() : reading.inboxes()) {
            inboxes.put(
                    counts.consumer(),
                    new Overview.Parked(
                            counts.failures(),
                            counts.blocked() - counts.failures(),
                            counts.early(),
                            counts.gaps(),
                            counts.paused()));
        }
        return Stream.concat(inboxes.keySet().stream(), progress.keySet().stream())
                .distinct()
                .sorted()
                .map(name -> {
                    ConsumerGroups.Progress group = progress.get(name);
                    return new ConsumerState(
                            name,
                            group == null ? null : group.lag(),
                            group == null ? null : group.members(),
                            inboxes.get(name));
                })
                .toList();
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
