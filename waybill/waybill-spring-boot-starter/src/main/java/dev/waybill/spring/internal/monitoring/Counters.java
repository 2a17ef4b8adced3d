package dev.waybill.spring.internal.monitoring;

import dev.waybill.internal.inbox.InboxObserver;
import dev.waybill.internal.relay.RelayObserver;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.List;

/** What this instance has done. */
final class Counters implements MeterBinder, RelayObserver, InboxObserver {
    /** It has no registry behind it until one is bound, so the relay and the inboxes need not wait for that. */
    private final CompositeMeterRegistry meters = new CompositeMeterRegistry();

    Counters() {
        // A counter that first appears with the value 1 shows no increase.
        published(0);
        meters.counter("waybill.relay.sent");
        meters.counter("waybill.relay.retries");
        meters.timer("waybill.relay.batch");
        List.of("polling", "cdc").forEach(to -> meters.counter("waybill.relay.handovers", "to", to));
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        meters.add(registry);
    }

    void published(int events) {
        meters.counter("waybill.outbox.published").increment(events);
    }

    @Override
    public void sent(int events, Duration took) {
        meters.counter("waybill.relay.sent").increment(events);
        meters.timer("waybill.relay.batch").record(took);
    }

    @Override
    public void retrying() {
        meters.counter("waybill.relay.retries").increment();
    }

    @Override
    public void handedOver(boolean toPolling) {
        meters.counter("waybill.relay.handovers", "to", toPolling ? "polling" : "cdc")
                .increment();
    }

    @Override
    public void committed(String consumer, int applied, int duplicates, int parked) {
        meters.counter("waybill.inbox.events", "consumer", consumer, "outcome", "applied")
                .increment(applied);
        meters.counter("waybill.inbox.events", "consumer", consumer, "outcome", "duplicate")
                .increment(duplicates);
        meters.counter("waybill.inbox.events", "consumer", consumer, "outcome", "parked")
                .increment(parked);
        meters.summary("waybill.inbox.batch.size", "consumer", consumer).record(applied + duplicates + parked);
        meters.counter("waybill.inbox.rollbacks", "consumer", consumer);
    }

    @Override
    public void rolledBack(String consumer) {
        meters.counter("waybill.inbox.rollbacks", "consumer", consumer).increment();
    }
}
