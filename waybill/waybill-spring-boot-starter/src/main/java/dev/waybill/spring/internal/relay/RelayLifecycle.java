package dev.waybill.spring.internal.relay;

import dev.waybill.internal.relay.Relay;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Runs the relay with the application's context. */
public final class RelayLifecycle implements SmartLifecycle {
    private final Supplier<Relay> factory;
    private volatile @Nullable Relay relay;

    RelayLifecycle(Supplier<Relay> factory) {
        this.factory = factory;
    }

    void wake() {
        Relay running = relay;
        if (running != null) {
            running.wake();
        }
    }

    public boolean isLeading() {
        Relay running = relay;
        return running != null && running.isLeading();
    }

    @Override
    public void start() {
        Relay starting = factory.get();
        starting.start();
        relay = starting;
    }

    @Override
    public void stop() {
        Relay running = relay;
        relay = null;
        if (running != null) {
            running.close();
        }
    }

    @Override
    public boolean isRunning() {
        return relay != null;
    }

    /** Stops after the web server and the consumers, so that their last events still go out. */
    @Override
    public int getPhase() {
        return 0;
    }
}
