package dev.waybill.internal;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats one step until it is closed. A step that fails is logged, and tried again with backoff. */
public final class Worker implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Worker.class);
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

    public interface Step {
        /** Returns how long to rest before the next step. */
        Duration run() throws InterruptedException;
    }

    private final Semaphore signal = new Semaphore(0);
    private final Thread thread;
    private volatile boolean closed;

    public Worker(String name, Step step) {
        thread = new Thread(() -> repeat(step), name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Ends the present rest, or skips the next one. Does not shorten the backoff after a failure. */
    public void wake() {
        if (signal.availablePermits() == 0) {
            signal.release();
        }
    }

    private void repeat(Step step) {
        int failures = 0;
        String lastFailure = "";
        while (!closed) {
            try {
                try {
                    Duration rest = step.run();
                    if (failures > 0) {
                        log.info("{} works again", thread.getName());
                    }
                    failures = 0;
                    lastFailure = "";
                    if (!closed && signal.tryAcquire(rest.toNanos(), TimeUnit.NANOSECONDS)) {
                        signal.drainPermits();
                    }
                } catch (RuntimeException | Error e) {
                    if (closed) {
                        return;
                    }
                    String failure = Causes.brief(e);
                    if (!failure.equals(lastFailure)) {
                        log.warn("{} failed, and will go on trying: {}", thread.getName(), failure);
                    }
                    log.debug("{} failed", thread.getName(), e);
                    lastFailure = failure;
                    Thread.sleep(RETRY.after(++failures).toMillis());
                }
            } catch (InterruptedException e) {
                log.debug("{} was interrupted", thread.getName());
            }
        }
    }

    /** Lets a step that is under way finish if it is quick, and interrupts it if not. */
    @Override
    public void close() {
        closed = true;
        signal.release();
        try {
            thread.join(500);
            thread.interrupt();
            thread.join(5000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
