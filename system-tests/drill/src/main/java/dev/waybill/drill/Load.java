package dev.waybill.drill;

import dev.waybill.stack.Http;
import dev.waybill.stack.StackException;
import dev.waybill.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Places five orders a second, cancels some, and rolls an event back each second, until it is closed. */
final class Load implements AutoCloseable {
    static final long STOCK = 1_000_000;
    static final String PRODUCT = "product-100";
    static final String ROLLED_BACK = "rolled-back";

    /** The orders that got a 201, by when they were sent. */
    final java.util.concurrent.ConcurrentSkipListMap<Instant, String> accepted =
            new java.util.concurrent.ConcurrentSkipListMap<>();

    final AtomicInteger rollbacks = new AtomicInteger();
    private final Cluster cluster;
    private final Random random;
    private final ScheduledExecutorService clock = Executors.newScheduledThreadPool(2);
    private final ExecutorService clients = Executors.newCachedThreadPool();

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks repeat until they are shut down.
    Load(Cluster cluster, long seed) {
        this.cluster = cluster;
        random = new Random(seed);
        cluster.inventory.database.execute("insert into stock values (?, ?)", PRODUCT, STOCK);
        clock.scheduleAtFixedRate(() -> clients.execute(this::order), 0, 200, TimeUnit.MILLISECONDS);
        clock.scheduleWithFixedDelay(this::rollBack, 0, 1, TimeUnit.SECONDS);
    }

    /** Like a careful client, it tries the other instance with the same key when it gets no clear answer. */
    private void order() {
        Instant sent = Instant.now();
        String body = "{\"productId\":\"" + (random.nextInt(20) == 0 ? "unknown" : PRODUCT) + "\",\"quantity\":"
                + (1 + random.nextInt(3)) + ",\"amount\":" + (1 + random.nextInt(99)) + ".50,\"customerId\":\"customer-"
                + random.nextInt(5) + "\"}";
        String key = UUID.randomUUID().toString();
        int first = random.nextInt(2);
        for (int attempt = 0; attempt < 2; attempt++) {
            String url = cluster.orders.instances.get((first + attempt) % 2).url() + "/orders";
            Http.Answer answer = Http.send("POST", url, body, "Idempotency-Key", key);
            if (answer.status() == 201) {
                String id = answer.json().path("id").asString();
                accepted.put(sent, id);
                if (random.nextInt(6) == 0) {
                    Http.send("POST", url + "/" + id + "/cancel", "");
                }
                return;
            }
        }
    }

    private void rollBack() {
        try {
            cluster.orders.database.execute("do $$ begin perform waybill.publish('order', '" + ROLLED_BACK
                    + "', 'Noise', '{}'); rollback; end $$");
            rollbacks.incrementAndGet();
        } catch (StackException e) {
            // The database is one of the parts that get hit.
        }
    }

    @Override
    public void close() {
        clock.shutdown();
        Wait.until(Duration.ofMinutes(1), clock::isTerminated);
        clients.shutdown();
        Wait.until(Duration.ofMinutes(3), clients::isTerminated);
    }
}
