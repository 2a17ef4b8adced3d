package dev.waybill.spring.internal;

import dev.waybill.Received;
import dev.waybill.internal.wire.EventClass;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;

/** Carries a trace from the publisher, in the event's headers, to the handler and on to what the handler publishes. */
public final class EventObservations {
    private final Supplier<ObservationRegistry> registry;

    /** While a handler has several events, and so several traces: each aggregate ID's observation. */
    private final ThreadLocal<Map<String, Observation>> handling = ThreadLocal.withInitial(Map::of);

    public EventObservations(ObjectProvider<ObservationRegistry> registries) {
        registry = org.springframework.util.function.SingletonSupplier.of(
                () -> registries.getIfUnique(() -> ObservationRegistry.NOOP));
    }

    /** Calls {@code publish} with the caller's headers and the trace's. A traceparent of the caller's own stays. */
    public <T> T publishing(Object event, Map<String, String> headers, Function<Map<String, String>, T> publish) {
        if (registry.get().isNoop()) {
            return publish.apply(headers);
        }
        EventClass type = EventClass.of(event.getClass());
        Map<String, String> all = new HashMap<>(headers);
        SenderContext<Map<String, String>> context =
                new SenderContext<>((carrier, name, value) -> all.putIfAbsent(name, value), Kind.PRODUCER);
        context.setCarrier(all);
        Observation observation = Observation.createNotStarted("waybill.publish", () -> context, registry.get())
                .contextualName(type.name() + " publish")
                .lowCardinalityKeyValue("type", type.name());
        Observation cause = handling.get().isEmpty() ? null : handling.get().get(type.aggregateId(event));
        Supplier<T> observed = () -> observation.observe(() -> publish.apply(all));
        if (cause == null) {
            return observed.get();
        }
        observation.parentObservation(cause);
        return cause.scoped(observed);
    }

    public void handling(String consumer, EventClass type, List<Received<?>> events, Runnable handler) {
        if (registry.get().isNoop()) {
            handler.run();
        } else if (events.size() == 1) {
            receiving(consumer, type, events.get(0)).observe(handler);
        } else {
            Map<String, Observation> byAggregate = new HashMap<>();
            List<Observation> all = new ArrayList<>();
            for (Received<?> event : events) {
                Observation observation = receiving(consumer, type, event).start();
                all.add(observation);
                byAggregate.putIfAbsent(event.aggregateId(), observation);
            }
            handling.set(byAggregate);
            try {
                handler.run();
            } catch (RuntimeException e) {
                all.forEach(observation -> observation.error(e));
                throw e;
            } finally {
                handling.remove();
                all.forEach(Observation::stop);
            }
        }
    }

    private Observation receiving(String consumer, EventClass type, Received<?> event) {
        ReceiverContext<Map<String, String>> context = new ReceiverContext<>(Map::get, Kind.CONSUMER);
        context.setCarrier(event.headers());
        return Observation.createNotStarted("waybill.handle", () -> context, registry.get())
                .contextualName(type.name() + " process")
                .lowCardinalityKeyValue("consumer", consumer)
                .lowCardinalityKeyValue("type", type.name())
                .highCardinalityKeyValue("messaging.message.id", event.id().toString());
    }
}
