package dev.waybill.spring.internal.monitoring;

import dev.waybill.internal.Fault;
import dev.waybill.internal.operations.Monitor;
import dev.waybill.internal.operations.Overview;
import dev.waybill.internal.operations.Overview.ConsumerState;
import dev.waybill.internal.operations.Overview.Parked;
import dev.waybill.internal.operations.Overview.SlotState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The overview as gauges. Every instance of a service reports the same, and NaN for what it cannot tell. */
record Gauges(Monitor monitor, BooleanSupplier leading) {

    void bindTo(MeterRegistry registry) {
        Gauge.builder("waybill.relay.leader", () -> flag(leading.getAsBoolean()))
                .register(registry);
        Gauge.builder(
                        "waybill.healthy",
                        () -> flag(monitor.latest().map(Overview::healthy).orElse(false)))
                .register(registry);
        for (Fault fault : Fault.values()) {
            gauge(
                    registry,
                    "waybill.problem",
                    Tags.of("code", fault.code()),
                    Optional::of,
                    overview -> flag(overview.problems().stream()
                            .anyMatch(problem -> problem.code().equals(fault.code()))));
        }
        Function<Overview, Optional<Overview.Relay>> relay = overview -> Optional.ofNullable(overview.relay());
        gauge(registry, "waybill.outbox.undelivered", Tags.empty(), relay, Overview.Relay::undelivered);
        gauge(
                registry,
                "waybill.outbox.oldest.undelivered.seconds",
                Tags.empty(),
                relay,
                Overview.Relay::oldestUndeliveredSeconds);
        gauge(registry, "waybill.outbox.failed", Tags.empty(), relay, Overview.Relay::failed);
        gauge(
                registry,
                "waybill.relay.polling",
                Tags.empty(),
                relay,
                state -> flag(state.active().equals("polling")));
        gauge(
                registry,
                "waybill.probe.latency.seconds",
                Tags.empty(),
                relay.andThen(state -> state.map(Overview.Relay::probeMillis)),
                millis -> millis / 1000.0);
        gauge(
                registry,
                "waybill.connector.running",
                Tags.empty(),
                overview -> Optional.ofNullable(overview.connector()),
                connector -> flag(connector.task().equals("RUNNING")));
        gauge(
                registry,
                "waybill.oldest.transaction.seconds",
                Tags.empty(),
                Optional::of,
                overview -> Optional.ofNullable(overview.oldestTransaction())
                        .map(Overview.OpenTransaction::seconds)
                        .orElse(0.0));

        Function<Overview, Optional<SlotState>> slot = overview -> Optional.ofNullable(overview.slot());
        gauge(registry, "waybill.slot.active", Tags.empty(), slot, state -> flag(state.active()));
        gauge(registry, "waybill.slot.lag.bytes", Tags.empty(), slot, SlotState::lagBytes);
        gauge(registry, "waybill.slot.retained.bytes", Tags.empty(), slot, SlotState::retainedBytes);
        gauge(
                registry,
                "waybill.slot.safe.bytes",
                Tags.empty(),
                slot.andThen(state -> state.map(SlotState::safeWalBytes)),
                bytes -> bytes);
        gauge(
                registry,
                "waybill.slot.time.left.seconds",
                Tags.empty(),
                slot.andThen(state -> state.map(SlotState::secondsLeft)),
                seconds -> seconds);

        // Only this database's consumers: their number is set by the code, not by whoever reads the topics.
        Set<String> bound = ConcurrentHashMap.newKeySet();
        monitor.onRefresh(overview -> overview.consumers().stream()
                .filter(consumer -> consumer.inbox() != null && bound.add(consumer.name()))
                .forEach(consumer -> bindConsumer(registry, consumer.name())));
    }

    private void bindConsumer(MeterRegistry registry, String name) {
        Tags tags = Tags.of("consumer", name);
        Function<Overview, Optional<ConsumerState>> consumer = overview -> overview.consumers().stream()
                .filter(each -> each.name().equals(name))
                .findFirst();
        Function<Overview, Optional<Parked>> inbox = consumer.andThen(state -> state.map(ConsumerState::inbox));
        gauge(
                registry,
                "waybill.consumer.lag",
                tags,
                consumer.andThen(state -> state.map(ConsumerState::lag)),
                lag -> lag);
        gauge(registry, "waybill.inbox.parked", tags.and("reason", "failed"), inbox, Parked::failed);
        gauge(registry, "waybill.inbox.parked", tags.and("reason", "behind"), inbox, Parked::behind);
        gauge(registry, "waybill.inbox.parked", tags.and("reason", "early"), inbox, Parked::early);
        gauge(registry, "waybill.inbox.gaps", tags, inbox, Parked::gaps);
    }

    private <T> void gauge(
            MeterRegistry registry,
            String name,
            Tags tags,
            Function<Overview, Optional<T>> part,
            ToDoubleFunction<T> value) {
        Gauge.builder(
                        name,
                        () -> monitor.latest()
                                .flatMap(part)
                                .map(value::applyAsDouble)
                                .orElse(Double.NaN))
                .tags(tags)
                .register(registry);
    }

    private static int flag(boolean on) {
        return on ? 1 : 0;
    }
}
