package dev.waybill.internal.relay;

import static org.awaitility.Awaitility.await;

import dev.waybill.internal.delivery.Lease;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.kafka.Topics;
import dev.waybill.internal.operations.JdbcOutboxOperations;
import dev.waybill.internal.operations.Replay;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.operations.EventState;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.stack.Database;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A migrated database, and pollers that a test steps by hand. */
final class PollingRig implements AutoCloseable {
    final Database database;
    final Db db;
    final Outboxed outbox;
    final KafkaClients kafka = KafkaClients.of(TopicTool.of(TestServers.kafka()).settings());
    final OutboxOperations operations;
    private final List<AutoCloseable> started = new ArrayList<>();

    PollingRig() {
        this(TestServers.newDatabase(), TestServers.unique("thing"));
    }

    PollingRig(Database database, String type) {
        this.database = database;
        db = new Db(database.dataSource());
        Migrations.apply(db);
        outbox = new Outboxed(database, TopicTool.of(TestServers.kafka()), type);
        operations = new JdbcOutboxOperations(db, new Replay(db, kafka, TopicSettings.DEFAULT));
    }

    /** A poller that takes the lease from whoever has it. */
    Poller poller() {
        return poller(record -> {}, RelayObserver.NONE);
    }

    @SuppressWarnings("unchecked")
    Poller poller(Consumer<ProducerRecord<byte[], byte[]>> beforeSend, RelayObserver observer) {
        database.execute("update waybill.relay set lease_until = '-infinity'");
        Lease lease = new Lease(db, Duration.ofMinutes(5), "test");
        lease.take();
        Sender sender = new Sender(
                () -> {
                    Producer<byte[], byte[]> real = kafka.newProducer();
                    return (Producer<byte[], byte[]>) Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {Producer.class},
                            (proxy, method, arguments) -> {
                                if (method.getName().equals("send")) {
                                    beforeSend.accept((ProducerRecord<byte[], byte[]>) arguments[0]);
                                }
                                return method.invoke(real, arguments);
                            });
                },
                new Topics(kafka, TopicSettings.DEFAULT));
        started.add(sender);
        return new Poller(db, lease.owner(), sender, observer);
    }

    Relay relay(Duration pollInterval, TopicSettings topics) {
        Relay relay = new Relay(
                db,
                kafka,
                new RelaySettings(
                        "polling",
                        true,
                        Duration.ofSeconds(2),
                        pollInterval,
                        Duration.ofSeconds(10),
                        Duration.ofDays(7),
                        false,
                        topics),
                null,
                RelayObserver.NONE);
        started.add(relay);
        relay.start();
        return relay;
    }

    Relay relay() {
        return relay(Duration.ofMillis(50), TopicSettings.DEFAULT);
    }

    static boolean poll(Poller poller) {
        try {
            return poller.poll(() -> true);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    EventState state(UUID id) {
        return operations.state(id).orElseThrow();
    }

    static org.awaitility.core.ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60));
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable each : started) {
            each.close();
        }
    }
}
