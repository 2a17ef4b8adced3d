package dev.waybill.bench;

import io.namastack.outbox.handler.OutboxRecordMetadata;
import io.namastack.outbox.handler.OutboxTypedHandler;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.producer.Producer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** Namastack Outbox on JDBC, with a short interval, large batches, more threads, and completed records deleted. */
final class Namastack extends Contender {
    private final Producer<byte[], byte[]> producer;
    private final ConfigurableApplicationContext application;
    private final Semaphore gate = new Semaphore(0);

    /** While the relay counts as stopped, its handlers wait here. */
    public final class ToKafka implements OutboxTypedHandler<Payload> {
        @Override
        public void handle(Payload payload, OutboxRecordMetadata metadata) {
            gate.acquireUninterruptibly();
            try {
                producer.send(payload.toRecord(topic)).get();
            } catch (ExecutionException | InterruptedException e) {
                throw new IllegalStateException(e);
            } finally {
                gate.release();
            }
        }
    }

    Namastack(Rig rig) {
        super(rig);
        producer = rig.newProducer(0);
        application = rig.application(
                database,
                Map.of(
                        "namastack.outbox.enabled",
                        true,
                        "namastack.outbox.polling.fixed.interval",
                        "10ms",
                        "namastack.outbox.polling.batch-size",
                        500,
                        "namastack.outbox.processing.delete-completed-records",
                        true,
                        "namastack.outbox.processing.executor-core-pool-size",
                        16,
                        "namastack.outbox.processing.executor-max-pool-size",
                        16,
                        "namastack.outbox.instance.rebalance-interval",
                        "2s",
                        "spring.datasource.hikari.maximum-pool-size",
                        24),
                new ToKafka());
    }

    @Override
    void write(int n) {
        Payload payload = Payload.of(n);
        application
                .getBean(TransactionTemplate.class)
                .executeWithoutResult(status ->
                        application.getBean(io.namastack.outbox.Outbox.class).schedule(payload, payload.n()));
    }

    @Override
    void fill(int from, int count) {
        Rig.inParallel(8, from, count, this::write);
        database.execute("analyze");
    }

    @Override
    void start() {
        gate.release(100);
    }

    @Override
    void stop() {
        gate.acquireUninterruptibly(100);
    }

    @Override
    void remove() {
        start();
        application.close();
        producer.close();
    }
}
