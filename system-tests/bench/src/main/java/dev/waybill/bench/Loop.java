package dev.waybill.bench;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** A peer's background thread. */
final class Loop {
    interface Body {
        void run(BooleanSupplier running) throws Exception;
    }

    private final AtomicBoolean running = new AtomicBoolean();
    private CompletableFuture<Void> done = CompletableFuture.completedFuture(null);

    void start(Body body) {
        running.set(true);
        done = CompletableFuture.runAsync(
                () -> {
                    try {
                        body.run(running::get);
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                },
                work -> new Thread(work).start());
    }

    void stop() {
        running.set(false);
        done.join();
    }
}
