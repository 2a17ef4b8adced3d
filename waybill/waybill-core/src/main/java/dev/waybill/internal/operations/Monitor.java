package dev.waybill.internal.operations;

import dev.waybill.internal.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a fresh overview, so that a scrape or a health check never waits for a database, Connect or Kafka. */
public final class Monitor implements AutoCloseable {
    private static final int POINTS = 450;

    /** One step of the console's charts. */
    public record Point(Instant at, double lagSeconds, long undelivered, double writtenPerSecond, long retainedBytes) {}

    private final Inspector inspector;
    private final Worker worker;
    private final Duration staleAfter;
    private final Deque<Point> history = new ArrayDeque<>();
    private final List<Consumer<Overview>> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Overview latest;

    public Monitor(Pipeline pipeline, Duration interval) {
        inspector = new Inspector(pipeline);
        staleAfter = interval.plusSeconds(30);
        worker = new Worker("waybill-monitor", () -> {
            refresh();
            return interval;
        });
    }

    public void start() {
        worker.start();
    }

    public void onRefresh(Consumer<Overview> listener) {
        listeners.add(listener);
    }

    /** Empty before the first look, and when the last one is too old to go by. */
    public Optional<Overview> latest() {
        return Optional.ofNullable(latest)
                .filter(overview -> overview.at().plus(staleAfter).isAfter(Instant.now()));
    }

    public boolean hasLooked() {
        return latest != null;
    }

    public synchronized List<Point> history() {
        return List.copyOf(history);
    }

    private void refresh() {
        Overview overview = inspector.inspect();
        latest = overview;
        remember(overview);
        listeners.forEach(listener -> listener.accept(overview));
    }

    private synchronized void remember(Overview overview) {
        Overview.Relay relay = overview.relay();
        Overview.SlotState slot = overview.slot();
        if (relay != null) {
            history.add(new Point(
                    overview.at(),
                    relay.oldestUndeliveredSeconds(),
                    relay.undelivered(),
                    overview.writtenPerSecond(),
                    slot == null ? 0 : slot.retainedBytes()));
        }
        if (history.size() > POINTS) {
            history.remove();
        }
    }

    @Override
    public void close() {
        worker.close();
        inspector.close();
    }
}
