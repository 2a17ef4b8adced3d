package dev.waybill.bench;

import static java.util.Objects.requireNonNull;

import dev.waybill.bench.WaybillContender.Kind;
import dev.waybill.stack.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;

/** Drain and latency. The drain goes first, and so also warms each contender up. */
final class RelayBench {
    private final Rig rig;
    private int next;

    RelayBench(Rig rig) {
        this.rig = rig;
    }

    void cdc() {
        measure("Debezium, tuned like Waybill", new DebeziumContender(rig, true), 40_000, true);
        measure("Waybill, CDC alone", new WaybillContender(rig, Kind.CDC_ALONE), 40_000, false);
        measure("Debezium, defaults", new DebeziumContender(rig, false), 40_000, true);
        measure("Waybill, connect", new WaybillContender(rig, Kind.CONNECT), 100_000, true);
        measure("Bare pgoutput", new BarePgoutput(rig), 40_000, true);
    }

    void polling() {
        rig.worker.stop();
        measure("Waybill, polling", new WaybillContender(rig, Kind.POLLING), 60_000, true);
        measure("Claim and mark", new ClaimAndMark(rig), 40_000, true);
        measure("gruelbox 4.2.268", new Gruelbox(rig), 4000, true);
        measure("Namastack 1.6.0", new Namastack(rig), 2500, true);
    }

    private void measure(String name, Contender contender, int backlog, boolean latency) {
        contender.start();
        contender.settle();
        new Arrivals(next, 1).from(rig, contender.topic, () -> contender.write(next++));
        rig.results.add("Drain", name, "events/s", rig.runs(() -> drain(contender, rig.size(backlog))));
        if (latency) {
            List<double[]> runs = rig.runs(() -> latencies(contender, rig.size(800)));
            rig.results.add(
                    "Latency, p50",
                    name,
                    "ms",
                    runs.stream().map(run -> Results.percentile(run, 0.5)).toList());
            rig.results.add(
                    "Latency, p99",
                    name,
                    "ms",
                    runs.stream().map(run -> Results.percentile(run, 0.99)).toList());
        }
        if (name.equals("Waybill, connect")) {
            rig.results.add("Idle worker", name, "% of a core", rig.runs(this::idleCpu));
        }
        contender.stop();
        contender.remove();
        rig.postgres
                .database("spare")
                .execute("select pg_drop_replication_slot(slot_name) from pg_replication_slots where not active");
    }

    double drain(Contender contender, int count) {
        contender.stop();
        int from = next;
        next += count;
        contender.fill(from, count);
        double rate = new Arrivals(from, count)
                .from(rig, contender.topic, contender::start)
                .perSecond();
        contender.settle();
        return rate;
    }

    private double[] latencies(Contender contender, int count) {
        int from = next;
        next += count;
        AtomicReference<long[]> due = new AtomicReference<>();
        return new Arrivals(from, count)
                .from(rig, contender.topic, () -> due.set(Rig.atRate(200, from, count, contender::write)))
                .millisAfter(requireNonNull(due.get()));
    }

    private double idleCpu() {
        LongSupplier used = () -> rig.worker
                .pid()
                .flatMap(ProcessHandle::of)
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow()
                .toNanos();
        long before = used.getAsLong();
        long start = System.nanoTime();
        Wait.until(Duration.ofSeconds(2), () -> false);
        return 100.0 * (used.getAsLong() - before) / (System.nanoTime() - start);
    }
}
