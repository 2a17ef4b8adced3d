package dev.waybill.drill;

import dev.waybill.stack.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** One drill in one relay mode. */
final class Round {
    private final Cluster cluster;
    private final Load load;
    private final List<Done> done = new ArrayList<>();

    private record Done(String fault, String target, Instant at, Duration resumedAfter) {}

    private Round(Cluster cluster, Load load) {
        this.cluster = cluster;
        this.load = load;
    }

    private static List<String> with(String mode, boolean repair, long seed, Function<Round, List<String>> work)
            throws IOException {
        try (Cluster cluster = new Cluster(mode, repair)) {
            System.out.println(
                    "Starting in " + mode + " mode, with seed " + seed + ". Logs: " + cluster.home.directory());
            cluster.start();
            Evidence.installTriggers(cluster);
            try (Load load = new Load(cluster, seed)) {
                Round round = new Round(cluster, load);
                round.awaitConfirmationAfter(Instant.now());
                return work.apply(round);
            }
        }
    }

    /** Each scenario once, and then by weight until the time is up. Returns the violations. */
    static List<String> drill(String mode, long seed, Duration length, List<Scenario> scenarios) throws IOException {
        return with(mode, true, seed, round -> {
            Random plan = new Random(seed);
            List<Scenario> first = new ArrayList<>(scenarios);
            Collections.shuffle(first, plan);
            List<Scenario> weighted = scenarios.stream()
                    .flatMap(each -> Collections.nCopies(scenarios.size() == 1 ? 1 : each.weight, each).stream())
                    .toList();
            Instant end = Instant.now().plus(length);
            for (int n = 0; n < first.size() || (Instant.now().isBefore(end) && !weighted.isEmpty()); n++) {
                round.inject(
                        n < first.size() ? first.get(n) : weighted.get(plan.nextInt(weighted.size())), plan.nextLong());
            }
            return round.check();
        });
    }

    /** Passes only if the checker finds the loss. */
    static List<String> loseWithoutRepair(long seed) throws IOException {
        return with("connect", false, seed, round -> {
            new Injection(round.cluster, seed).loseEvents();
            round.awaitConfirmationAfter(Instant.now());
            round.load.close();
            String last = round.load.accepted.lastEntry().getValue();
            Injection.require(
                    "the last order is answered",
                    () -> round.cluster.inventory.database.count("inventory_record where order_id = ?::uuid", last)
                            == 1);
            Wait.until(Duration.ofSeconds(10), () -> round.violations().isEmpty());
            long lost = round.violations().stream()
                    .filter(violation -> violation.endsWith("not in Kafka."))
                    .count();
            System.out.println("With the repair switched off, the checker finds " + lost + " lost events.");
            return lost >= 5 ? List.of() : List.of("The checker misses a real loss.");
        });
    }

    private void inject(Scenario scenario, long seed) {
        Injection injection = new Injection(cluster, seed);
        scenario.action.accept(injection);
        Duration resumed = Duration.between(injection.at, awaitConfirmationAfter(injection.at));
        done.add(new Done(scenario.label(), injection.target, injection.at, resumed));
        System.out.printf(Locale.ROOT, "... %d: %s %s%n", done.size(), scenario.label(), injection.target);
    }

    /** Returns when the first order that was placed after the given time was confirmed. */
    private Instant awaitConfirmationAfter(Instant time) {
        String first =
                "select coalesce(floor(extract(epoch from min(e.at)) * 1000), 0) from orders o join effect e on e.order_id = o.id where o.created_at > ? and e.status = 'CONFIRMED'";
        AtomicLong millis = new AtomicLong();
        Injection.require(
                "delivery resumes",
                () -> millis.updateAndGet(old ->
                                Long.parseLong(cluster.orders.database.value(first, time.atOffset(ZoneOffset.UTC))))
                        > 0);
        return Instant.ofEpochMilli(millis.get());
    }

    private List<String> violations() {
        return Checker.violations(Evidence.gather(cluster, load));
    }

    private List<String> check() {
        Injection.require(
                "the load has rolled back and cancelled",
                () -> load.rollbacks.get() > 0
                        && cluster.inventory.database.count("effect where status = 'RELEASED'") > 0);
        load.close();
        Instant stopped = Instant.now();
        // Every fault is healed, so the system must come to rest by itself, with CDC delivering again.
        boolean rested = Wait.until(
                Duration.ofMinutes(5),
                () -> (cluster.mode.equals("polling") || cluster.sides.stream().allMatch(Side::isOnCdc))
                        && cluster.sides.stream()
                                .allMatch(side -> side.database.count("waybill.event where state <> 'delivered'") == 0)
                        && violations().isEmpty());
        Evidence evidence = Evidence.gather(cluster, load);
        List<String> violations = new ArrayList<>(Checker.violations(evidence));
        if (!rested) {
            violations.add("The system has not come to rest, with CDC delivering, within five minutes.");
        } else {
            violations.addAll(Checker.blindSpots(evidence));
        }
        report(evidence);
        System.out.printf(
                Locale.ROOT,
                "%s mode: %d faults, %d orders, %d events, %d rollbacks, at rest after %d s, %d violations%n%n",
                cluster.mode,
                done.size(),
                evidence.orders().size(),
                evidence.stored().size(),
                load.rollbacks.get(),
                Duration.between(stopped, Instant.now()).toSeconds(),
                violations.size());
        return violations;
    }

    /** The slowest order and the duplicates are those from a fault until the next. */
    private void report(Evidence evidence) {
        Set<String> seen = new HashSet<>();
        List<Instant> duplicates = evidence.records().stream()
                .filter(copy -> !seen.add(copy.id()))
                .map(Evidence.Copy::at)
                .toList();
        System.out.printf(
                Locale.ROOT, "%-18s%-26s%10s%15s%12s%n", "FAULT", "TARGET", "RESUMED", "SLOWEST ORDER", "DUPLICATES");
        for (int n = 0; n < done.size(); n++) {
            Done fault = done.get(n);
            Instant until = n + 1 < done.size() ? done.get(n + 1).at() : Instant.now();
            String slowest = cluster.orders.database.value(
                    """
                    select coalesce(round(extract(epoch from max(e.at - o.created_at)), 1), 0) from orders o join effect e on e.order_id = o.id
                    where o.created_at between ? and ? and e.status = 'CONFIRMED'""", fault.at().atOffset(ZoneOffset.UTC), until.atOffset(ZoneOffset.UTC));
            System.out.printf(
                    Locale.ROOT,
                    "%-18s%-26s%8.1f s%13s s%12d%n",
                    fault.fault(),
                    fault.target(),
                    fault.resumedAfter().toMillis() / 1000.0,
                    slowest,
                    duplicates.stream()
                            .filter(at -> !at.isBefore(fault.at()) && at.isBefore(until))
                            .count());
        }
    }
}
