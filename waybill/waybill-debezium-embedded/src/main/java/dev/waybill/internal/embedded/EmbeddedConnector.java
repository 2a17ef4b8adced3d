package dev.waybill.internal.embedded;

import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.cdc.ConnectorSettings;
import dev.waybill.internal.kafka.Sender;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** At most one engine, started when this instance takes charge. Only the supervisor's thread calls it. */
final class EmbeddedConnector implements Connector {
    private final ConnectorSettings settings;
    private final Sender sender;
    private @Nullable EngineRun run;
    private boolean stopped;

    EmbeddedConnector(ConnectorSettings settings, Sender sender) {
        this.settings = settings;
        this.sender = sender;
    }

    @Override
    public String name() {
        return "embedded";
    }

    /** A new engine starts only once the old one has ended, because they share the sender. */
    @Override
    public Observation observe() {
        if (run != null && run.isRetired()) {
            run = null;
        }
        if (run == null && !stopped) {
            run = EngineRun.start(settings.values(), sender);
        }
        return run == null
                ? new Observation(State.STOPPED, "", settings)
                : new Observation(run.state(), run.failure(), settings);
    }

    @Override
    public void restart() {
        retire();
    }

    @Override
    public void stop() {
        stopped = true;
        retire();
    }

    @Override
    public void resumeFromSlot() {
        stopped = false;
    }

    @Override
    public void resign() {
        stopped = false;
        retire();
        if (run != null) {
            run.awaitEnd(Duration.ofSeconds(5));
        }
    }

    private void retire() {
        if (run != null) {
            run.retire();
        }
    }
}
