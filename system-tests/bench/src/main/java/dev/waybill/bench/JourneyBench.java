package dev.waybill.bench;

import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.ConnectorRegistration;
import dev.waybill.stack.Database;
import dev.waybill.stack.Home;
import dev.waybill.stack.Http;
import dev.waybill.stack.Part;
import dev.waybill.stack.Ports;
import dev.waybill.stack.WholeSystem;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** From POST to CONFIRMED through both services, with Waybill's connector settings and then with Debezium's defaults. */
final class JourneyBench {
    private static final String ORDER = "{\"productId\":\"product-100\",\"quantity\":1,\"amount\":9.90}";

    private final Rig rig;
    private final WholeSystem system = WholeSystem.in(
            Home.temporary().atFullSpeed(),
            part -> Ports.free(),
            UUID.randomUUID().toString());
    private final Database orders = system.orders().database();

    JourneyBench(Rig rig) {
        this.rig = rig;
    }

    void run() {
        try {
            system.up(line -> {});
            Http.send("PUT", system.inventory().url() + "/stock/product-100", "{\"available\":1000000000}");
            sustained(rig.size(8000));
            measure("Waybill's settings");
            List<ConnectorFile> plain = ConnectorFile.all();
            plain.forEach(file -> file.config().keySet().removeIf(BenchConnector.TUNING.asMatchPredicate()));
            new ConnectorRegistration(system.connect().url(), Duration.ofMinutes(2), line -> {}).register(plain);
            measure("Debezium's defaults");
        } finally {
            system.parts().forEach(Part::kill);
        }
    }

    private void measure(String name) {
        Rig.require(
                "CDC delivers",
                () -> Stream.of(orders, system.inventory().database())
                        .allMatch(database -> database.count("waybill.relay where not polling") == 1));
        List<Double> rates = rig.runs(() -> sustained(rig.size(2000)));
        rig.results.add("Journey, sustained", name, "orders/s", rates);
        double half = rates.stream().sorted().toList().get(rates.size() / 2) / 2;
        List<double[]> runs = rig.runs(() -> latencies(half, (int) (half * 3)));
        rig.results.add(
                "Journey, p50 at half of that",
                name,
                "ms",
                runs.stream().map(run -> Results.percentile(run, 0.5)).toList());
        rig.results.add(
                "Journey, p99 at half of that",
                name,
                "ms",
                runs.stream().map(run -> Results.percentile(run, 0.99)).toList());
    }

    private String place() {
        Http.Answer answer = Http.send("POST", system.orders().url() + "/orders", ORDER);
        if (answer.status() != 201) {
            throw new IllegalStateException(answer.body());
        }
        return answer.json().path("id").asString();
    }

    /** As fast as 16 clients can, up to the last confirmation. */
    private double sustained(int count) {
        long start = System.currentTimeMillis();
        String[] ids = new String[count];
        Rig.inParallel(16, 0, count, n -> ids[n] = place());
        return count * 1000.0 / (Arrays.stream(confirmedAt(ids)).max().orElseThrow() - start);
    }

    private double[] latencies(double rate, int count) {
        String[] ids = new String[count];
        long[] due = Rig.atRate(rate, 0, count, n -> ids[n] = place());
        Instant now = Instant.now();
        double offset = now.getEpochSecond() * 1e3 + now.getNano() / 1e6 - System.nanoTime() / 1e6;
        double[] confirmed = confirmedAt(ids);
        return IntStream.range(0, count)
                .mapToDouble(n -> confirmed[n] - offset - due[n] / 1e6)
                .toArray();
    }

    /** In epoch milliseconds: when the transaction that confirmed each order wrote its event. */
    private double[] confirmedAt(String[] ids) {
        Rig.require(
                "every order is confirmed",
                () -> orders.count("orders where id = any (?::uuid[]) and status = 'CONFIRMED'", (Object) ids)
                        == ids.length);
        return orders.column("""
                select extract(epoch from created_at) * 1000 from unnest(?::text[]) with ordinality as wanted (id, n)
                join waybill.outbox on aggregate_id = wanted.id and sequence = 2 order by n""", (Object) ids).stream()
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
