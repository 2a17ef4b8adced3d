package dev.waybill.bench;

import com.gruelbox.transactionoutbox.Dialect;
import com.gruelbox.transactionoutbox.Instantiator;
import com.gruelbox.transactionoutbox.Persistor;
import com.gruelbox.transactionoutbox.TransactionManager;
import com.gruelbox.transactionoutbox.TransactionOutbox;
import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Producer;

/** gruelbox transaction-outbox: it sends right after the commit, on 16 threads, and flushes a backlog in a loop. It keeps no order. */
final class Gruelbox extends Contender {
    private final HikariDataSource pool = new HikariDataSource();
    private final Producer<byte[], byte[]> producer;
    private final TransactionManager transactions;
    private final TransactionOutbox outbox;
    private final ExecutorService senders = Executors.newFixedThreadPool(16);
    private final AtomicInteger queued = new AtomicInteger();
    private final Loop loop = new Loop();
    private volatile boolean stopped = true;

    public interface ToKafka {
        void send(String n, String pad) throws ExecutionException, InterruptedException;
    }

    Gruelbox(Rig rig) {
        super(rig);
        pool.setDataSource(database.dataSource());
        pool.setMaximumPoolSize(24);
        producer = rig.newProducer(0);
        transactions = TransactionManager.fromDataSource(pool);
        ToKafka target =
                (n, pad) -> producer.send(new Payload(n, pad).toRecord(topic)).get();
        outbox = TransactionOutbox.builder()
                .transactionManager(transactions)
                .persistor(Persistor.forDialect(Dialect.POSTGRESQL_9))
                .instantiator(Instantiator.using(type -> target))
                .submitter((entry, process) -> {
                    if (!stopped) {
                        queued.incrementAndGet();
                        senders.execute(() -> {
                            process.accept(entry);
                            queued.decrementAndGet();
                        });
                    }
                })
                .build();
    }

    @Override
    void write(int n) {
        Payload payload = Payload.of(n);
        try {
            transactions.inTransactionThrows(
                    transaction -> outbox.schedule(ToKafka.class).send(payload.n(), payload.pad()));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** The entries are made due, as they would be after an outage. */
    @Override
    void fill(int from, int count) {
        Rig.inParallel(8, from, count, this::write);
        database.execute("update txno_outbox set nextattempttime = nextattempttime - interval '1 day'; analyze");
    }

    @Override
    void start() {
        stopped = false;
        loop.start(running -> {
            while (running.getAsBoolean()) {
                Thread.sleep(outbox.flush() ? 0 : 1000);
            }
        });
    }

    @Override
    void stop() {
        loop.stop();
        Rig.require("gruelbox is idle", () -> queued.get() == 0);
        stopped = true;
    }

    @Override
    void remove() {
        senders.shutdown();
        producer.close();
        pool.close();
    }
}
