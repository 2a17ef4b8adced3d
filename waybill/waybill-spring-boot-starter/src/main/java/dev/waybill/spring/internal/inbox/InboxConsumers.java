package dev.waybill.spring.internal.inbox;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Starts and stops the application's consumers with its context. */
final class InboxConsumers implements SmartLifecycle {
    private final Supplier<List<KafkaSubscription>> factory;
    private final boolean autoStartup;
    private volatile @Nullable List<KafkaSubscription> running;

    InboxConsumers(Supplier<List<KafkaSubscription>> factory, boolean autoStartup) {
        this.factory = factory;
        this.autoStartup = autoStartup;
    }

    @Override
    public void start() {
        List<KafkaSubscription> subscriptions = factory.get();
        subscriptions.forEach(KafkaSubscription::start);
        running = subscriptions;
    }

    @Override
    public void stop() {
        requireNonNullElse(running, List.<KafkaSubscription>of()).forEach(KafkaSubscription::stop);
        running = null;
    }

    @Override
    public boolean isRunning() {
        return running != null;
    }

    @Override
    public boolean isAutoStartup() {
        return autoStartup;
    }
}
