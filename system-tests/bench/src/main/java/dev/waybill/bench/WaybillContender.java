package dev.waybill.bench;

import dev.waybill.Outbox;
import dev.waybill.operations.DeliveryStatus;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.stack.TestServers;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.transaction.support.TransactionTemplate;

/** Waybill through its starter. */
final class WaybillContender extends Contender {
    enum Kind {
        POLLING,
        /** The connector, with the supervisor beside it. */
        CONNECT,
        /** The connector alone, so that polling cannot help it. */
        CDC_ALONE
    }

    private final Kind kind;
    private final BenchConnector connector;
    private final ConfigurableApplicationContext application;
    private final TransactionTemplate transactions;
    private final Outbox outbox;

    WaybillContender(Rig rig, Kind kind) {
        super(rig);
        this.kind = kind;
        connector = new BenchConnector(rig, TestServers.connectorFor(database));
        application = rig.application(
                database,
                Map.of(
                        "waybill.enabled",
                        true,
                        "waybill.topics.names.measured",
                        topic,
                        "waybill.connect.url",
                        kind == Kind.POLLING ? "" : rig.worker.url()));
        transactions = application.getBean(TransactionTemplate.class);
        outbox = application.getBean(Outbox.class);
        relay().stop();
    }

    private SmartLifecycle relay() {
        return application.getBean("waybillRelay", SmartLifecycle.class);
    }

    DeliveryStatus status() {
        return application.getBean(OutboxOperations.class).status();
    }

    @Override
    void write(int n) {
        transactions.executeWithoutResult(status -> outbox.publish(Payload.of(n)));
    }

    @Override
    void fill(int from, int count) {
        fillWith(
                "perform waybill.publish('measured', lpad(n::text, 9, '0'), 'Measured', " + Payload.SQL + ")",
                from,
                count);
    }

    @Override
    void start() {
        if (kind != Kind.POLLING) {
            connector.start();
        }
        if (kind != Kind.CDC_ALONE) {
            relay().start();
        }
    }

    @Override
    void settle() {
        Rig.require(
                "Waybill has settled",
                () -> kind == Kind.CDC_ALONE
                        ? database.count(
                                        "pg_replication_slots where active and database = current_database() and confirmed_flush_lsn > pg_current_wal_lsn() - 20000")
                                == 1
                        : status().undelivered() == 0
                                && status().activeRelay().equals(kind == Kind.POLLING ? "polling" : "connect"));
    }

    @Override
    void stop() {
        relay().stop();
        if (kind != Kind.POLLING) {
            connector.stop(database);
        }
    }

    @Override
    void remove() {
        if (kind != Kind.POLLING) {
            connector.remove();
        }
        application.close();
    }
}
