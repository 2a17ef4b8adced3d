package dev.waybill.bench;

import dev.waybill.stack.Database;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whether ten times the retained rows, or ten times the backlog, slow anything down. */
record ScaleBench(Rig rig) {

    void run() {
        WaybillContender waybill = new WaybillContender(rig, WaybillContender.Kind.POLLING);
        RelayBench relay = new RelayBench(rig);
        int backlog = rig.size(30_000);
        for (int rows : List.of(rig.size(500_000), rig.size(5_000_000))) {
            retain(waybill, rows);
            String name = String.format(Locale.ROOT, "%,d retained", rows);
            rig.results.add("Scale, drain", name, "events/s", rig.runs(() -> relay.drain(waybill, backlog)));
            waybill.stop();
            AtomicInteger next = new AtomicInteger(rows * 100);
            rig.results.add(
                    "Scale, writes",
                    name,
                    "tx/s",
                    rig.runs(() -> WriteBench.rate(next.getAndAdd(5000), 5000, waybill::write)));
            rig.results.add("Scale, status", name, "ms", rig.runs(() -> {
                long start = System.nanoTime();
                IntStream.range(0, 20).forEach(n -> waybill.status());
                return (System.nanoTime() - start) / 20e6;
            }));
            waybill.start();
            waybill.settle();
        }
        // Everything is warm by now.
        rig.results.add(
                "Scale, drain",
                "and 10 times the backlog",
                "events/s",
                Stream.generate(() -> relay.drain(waybill, 10 * backlog))
                        .limit(rig.quick ? 1 : 3)
                        .toList());
        waybill.remove();
    }

    /** Delivered rows, each of its own aggregate, written in bulk. */
    private static void retain(WaybillContender waybill, int rows) {
        Database database = waybill.database;
        waybill.stop();
        int from = Integer.parseInt(database.value("select count(*) from waybill.outbox"));
        Rig.inParallel(2, 0, 2, half -> database.execute("""
                with n as (select n, 'old-' || lpad(n::text, 9, '0') as id from generate_series(?, ?, 2) n),
                counters as (insert into waybill.aggregate select 'bench', 'measured', id, 1 from n)
                insert into waybill.outbox (id, source, aggregate_type, aggregate_id, sequence, event_type, payload_version, content_type, topic, payload)
                select lpad(to_hex(n), 32, '0')::uuid, 'bench', 'measured', id, 1, 'Measured', 1, 'application/json', ?, repeat('x', 256)::bytea from n""", from + half, rows, waybill.topic));
        database.execute(
                "update waybill.checkpoint set snapshot = pg_current_snapshot(), high_position = (select max(position) from waybill.outbox)");
        database.execute("vacuum analyze");
        database.execute("checkpoint");
    }
}
