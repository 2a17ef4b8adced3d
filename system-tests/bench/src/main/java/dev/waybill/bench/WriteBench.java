package dev.waybill.bench;

import dev.waybill.Outbox;
import dev.waybill.internal.wire.Json;
import dev.waybill.stack.Database;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** A business transaction with {@code publish}, and with a plain outbox insert, in alternating runs. No relay runs. */
record WriteBench(Rig rig) {

    void run() {
        Database database = rig.newDatabase();
        try (ConfigurableApplicationContext application =
                rig.application(database, Map.of("waybill.enabled", true, "waybill.relay.enabled", false))) {
            JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);
            TransactionTemplate transactions = application.getBean(TransactionTemplate.class);
            Outbox outbox = application.getBean(Outbox.class);
            jdbc.execute(PlainOutbox.TABLE
                    + "; create table orders (id uuid primary key, product text, quantity int, amount numeric)");
            AtomicInteger next = new AtomicInteger();
            int count = rig.size(10_000);
            ToDoubleFunction<Consumer<Payload>> rate = event -> rate(
                    next.getAndAdd(count),
                    count,
                    n -> transactions.executeWithoutResult(status -> {
                        jdbc.update("insert into orders values (?, 'product-100', 2, 249.90)", UUID.randomUUID());
                        event.accept(Payload.of(n));
                    }));
            List<List<Double>> runs = rig.runs(() -> List.of(
                    rate.applyAsDouble(payload -> jdbc.update(
                            "insert into outbox values (?, 'measured', ?, 'Measured', ?)",
                            UUID.randomUUID(),
                            payload.n(),
                            Json.MAPPER.writeValueAsString(payload))),
                    rate.applyAsDouble(outbox::publish)));
            Rig.require(
                    "every event is stored",
                    () -> database.count("outbox") + database.count("waybill.outbox") == next.get());
            rig.results.add(
                    "Business transaction",
                    "Plain outbox insert",
                    "tx/s",
                    runs.stream().map(run -> run.get(0)).toList());
            rig.results.add(
                    "Business transaction",
                    "Waybill publish",
                    "tx/s",
                    runs.stream().map(run -> run.get(1)).toList());
        }
    }

    static double rate(int from, int count, IntConsumer transaction) {
        long start = System.nanoTime();
        Rig.inParallel(4, from, count, transaction);
        return count * 1e9 / (System.nanoTime() - start);
    }
}
