package dev.waybill.spring.internal;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.Backoff;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.inbox.InboxSettings;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.wire.Wire;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * Waybill's settings.
 *
 * @param enabled Whether to set up Waybill at all.
 * @param source Name under which this database publishes (ce_source). Stored at the first start. Defaults to spring.application.name.
 */
@ConfigurationProperties("waybill")
public record WaybillProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String source,
        @DefaultValue Schema schema,
        @DefaultValue Topics topics,
        @DefaultValue Relay relay,
        @DefaultValue Connect connect,
        @DefaultValue Embedded embedded,
        @DefaultValue Outbox outbox,
        @DefaultValue Inbox inbox,
        @DefaultValue Monitoring monitoring) {

    public enum Start {
        BEGINNING,
        FIRST_SEEN
    }

    public enum Mode {
        CONNECT,
        EMBEDDED,
        POLLING
    }

    public WaybillProperties {
        if (relay.mode() == Mode.CONNECT && !connect.isSet()) {
            throw new SetupException(
                    "waybill.relay.mode is connect, but waybill.connect.url is not set.",
                    "Set it to Kafka Connect's REST URL, or choose another mode.");
        }
        if (!relay.fallback() && (relay.mode() == Mode.POLLING || (relay.mode() == null && !connect.isSet()))) {
            throw new SetupException(
                    "waybill.relay.fallback=false forbids polling, but polling is the relay's mode.",
                    "Remove the setting, or choose the mode connect or embedded.");
        }
    }

    public Mode mode() {
        return requireNonNullElse(relay.mode(), connect.isSet() ? Mode.CONNECT : Mode.POLLING);
    }

    private static void atLeast(String setting, Duration value, Duration least) {
        if (value.compareTo(least) < 0) {
            throw new SetupException(
                    "waybill." + setting + " is " + value.toMillis() + " ms.",
                    "Set it to " + least.toMillis() + "ms or more, with a unit as in 10s or 7d.");
        }
    }

    private static void atLeast(String setting, int value, int least) {
        if (value < least) {
            throw new SetupException("waybill." + setting + " is " + value + ".", "Set it to " + least + " or more.");
        }
    }

    /**
     * The schema {@code waybill}.
     *
     * @param migrate Whether to create and upgrade the schema at start. When false, its version is only checked.
     */
    public record Schema(@DefaultValue("true") boolean migrate) {}

    /**
     * Kafka topics.
     *
     * @param names Topic for each aggregate type that does not use outbox.event.AGGREGATE. Publishers and consumers need the same entry.
     * @param create Whether the relay creates a topic that is missing.
     * @param partitions Partitions of a topic that the relay creates.
     * @param replicationFactor Replicas of a topic that the relay creates. Defaults to the broker's.
     */
    public record Topics(
            @DefaultValue Map<String, String> names,
            @DefaultValue("true") boolean create,
            @DefaultValue("6") int partitions,
            @Nullable Short replicationFactor) {
        public Topics {
            atLeast("topics.partitions", partitions, 1);
            atLeast("topics.replication-factor", requireNonNullElse(replicationFactor, (short) 1), 1);
            names.forEach((aggregateType, topic) -> {
                if (!Wire.isTopic(topic)) {
                    throw new SetupException(
                            "waybill.topics.names." + aggregateType + " is '" + topic
                                    + "', which cannot name a Kafka topic.",
                            "Use 1 to 249 of A-Z, a-z, 0-9, '.', '_' and '-'.");
                }
            });
        }

        public String of(String aggregateType) {
            return names.getOrDefault(aggregateType, Wire.defaultTopic(aggregateType));
        }

        public TopicSettings settings() {
            return new TopicSettings(create, partitions, requireNonNullElse(replicationFactor, (short) -1));
        }
    }

    /**
     * What carries events to Kafka.
     *
     * @param enabled Whether this instance competes for the relay's lease. Turn it off where the relay runs in another process.
     * @param mode connect, embedded or polling. Defaults to connect when waybill.connect.url is set, and to polling otherwise.
     * @param fallback Whether polling takes over, and the slot is repaired, when CDC breaks.
     * @param lease How long after the relaying instance dies another takes over.
     * @param pollInterval Longest rest of an idle polling relay. It bounds the delay of events from SQL and from other instances.
     * @param probeTimeout How long a probe may take through CDC before polling takes over. Ten probes are sent in that time.
     */
    public record Relay(
            @DefaultValue("true") boolean enabled,
            @Nullable Mode mode,
            @DefaultValue("true") boolean fallback,
            @DefaultValue("10s") Duration lease,
            @DefaultValue("200ms") Duration pollInterval,
            @DefaultValue("10s") Duration probeTimeout) {
        public Relay {
            atLeast("relay.lease", lease, Duration.ofSeconds(1));
            atLeast("relay.poll-interval", pollInterval, Duration.ofMillis(1));
            atLeast("relay.probe-timeout", probeTimeout, Duration.ofSeconds(1));
        }
    }

    /**
     * Kafka Connect.
     *
     * @param url REST URL of a worker, or several with commas between them. For HTTP Basic, put user:password@ before the host.
     * @param connector Name of this database's connector. Defaults to SOURCE-outbox.
     */
    public record Connect(@Nullable String url, @Nullable String connector) {
        boolean isSet() {
            return url != null && !url.isBlank();
        }
    }

    /**
     * The embedded Debezium engine.
     *
     * @param url JDBC URL for the replication connection, which cannot pass through a pooler. Defaults to the DataSource's.
     * @param username Role with REPLICATION. Defaults to the DataSource's.
     * @param password Password of that role. Defaults to the DataSource's.
     * @param properties Debezium settings that replace Waybill's.
     */
    public record Embedded(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password,
            @DefaultValue Map<String, String> properties) {}

    /**
     * The outbox table.
     *
     * @param retention How long after it was written a delivered event is kept. A bare number means days.
     * @param archive Whether events past the retention move to waybill.outbox_archive, and are not just deleted.
     */
    public record Outbox(
            @DefaultValue("7d") @DurationUnit(ChronoUnit.DAYS)
            Duration retention,

            @DefaultValue("false") boolean archive) {
        public Outbox {
            atLeast("outbox.retention", retention, Duration.ofSeconds(1));
        }
    }

    /**
     * All consumers.
     *
     * @param enabled Whether the listeners consume from Kafka.
     * @param concurrency Threads of each consumer in this instance. Each takes whole partitions, and a database connection.
     * @param start Which event of an aggregate a consumer takes first: beginning waits for sequence 1, first-seen takes whatever comes.
     * @param typeHeader Header that holds the event's name in records of a plain Debezium outbox.
     * @param maxAttempts Attempts at a failing event before it waits for an operator.
     * @param retryDelay Delay before the second attempt. It doubles with each one, less up to half as jitter.
     * @param maxRetryDelay Longest delay between attempts.
     * @param maxParked Failed events, with those behind them, at which a consumer pauses. As many early events raise an alarm.
     * @param gapTimeout How long an event may wait for its predecessors before the gap is reported.
     * @param retention How long the IDs of handled events are kept. A bare number means days.
     * @param consumers The settings concurrency, start and type-header for one consumer, by its name.
     */
    public record Inbox(
            @DefaultValue("true") boolean enabled,
            @DefaultValue("1") int concurrency,
            @DefaultValue("beginning") Start start,
            @Nullable String typeHeader,
            @DefaultValue("10") int maxAttempts,
            @DefaultValue("1s") Duration retryDelay,
            @DefaultValue("5m") Duration maxRetryDelay,
            @DefaultValue("10000") int maxParked,
            @DefaultValue("1m") Duration gapTimeout,

            @DefaultValue("30d") @DurationUnit(ChronoUnit.DAYS)
            Duration retention,

            @DefaultValue Map<String, OneConsumer> consumers) {

        private static final OneConsumer UNSET = new OneConsumer(null, null, null);

        public Inbox {
            atLeast("inbox.concurrency", concurrency, 1);
            atLeast("inbox.max-attempts", maxAttempts, 1);
            atLeast("inbox.max-parked", maxParked, 1);
            atLeast("inbox.retry-delay", retryDelay, Duration.ofMillis(1));
            atLeast("inbox.max-retry-delay", maxRetryDelay, retryDelay);
            atLeast("inbox.gap-timeout", gapTimeout, Duration.ZERO);
            atLeast("inbox.retention", retention, Duration.ofSeconds(1));
            consumers.forEach((name, own) ->
                    atLeast("inbox.consumers." + name + ".concurrency", requireNonNullElse(own.concurrency(), 1), 1));
        }

        public int concurrencyOf(String consumer) {
            return requireNonNullElse(consumers.getOrDefault(consumer, UNSET).concurrency(), concurrency);
        }

        public InboxSettings settingsOf(String consumer) {
            OneConsumer own = consumers.getOrDefault(consumer, UNSET);
            return new InboxSettings(
                    maxAttempts,
                    new Backoff(retryDelay, maxRetryDelay),
                    maxParked,
                    gapTimeout,
                    retention,
                    requireNonNullElse(own.start(), start) == Start.FIRST_SEEN,
                    own.typeHeader() != null ? own.typeHeader() : typeHeader);
        }
    }

    public record OneConsumer(
            @Nullable Integer concurrency,
            @Nullable Start start,
            @Nullable String typeHeader) {}

    /**
     * Health, metrics and the console.
     *
     * @param interval Rest between looks at the database, Connect and Kafka. Health and metrics report the last look.
     */
    public record Monitoring(@DefaultValue("2s") Duration interval) {
        public Monitoring {
            atLeast("monitoring.interval", interval, Duration.ofMillis(100));
        }
    }
}
