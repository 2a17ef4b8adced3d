package dev.waybill.drill;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges the evidence. It shares no code with the library. */
final class Checker {
    private static final long SLOT_LAG_LIMIT = 1 << 20;
    private static final Set<List<String>> STOCKED = Set.of(
            List.of("CREATED", "CONFIRMED"),
            List.of("CREATED", "CONFIRMED", "CANCELLED"),
            List.of("CREATED", "CANCELLED"));
    private static final Set<List<String>> UNSTOCKED =
            Set.of(List.of("CREATED", "REJECTED"), List.of("CREATED", "CANCELLED"));

    private Checker() {}

    static List<String> violations(Evidence evidence) {
        List<String> found = new ArrayList<>();
        Map<String, Map<String, String>> typesByKey = new HashMap<>();
        evidence.records()
                .forEach(copy -> typesByKey
                        .computeIfAbsent(copy.key(), key -> new HashMap<>())
                        .put(copy.id(), copy.type()));
        Set<String> inKafka = evidence.records().stream().map(Evidence.Copy::id).collect(Collectors.toSet());

        evidence.accepted().stream()
                .filter(id -> !evidence.orders().containsKey(id))
                .forEach(id -> found.add("Order " + id + " got a 201, and does not exist."));
        evidence.stored().stream()
                .filter(id -> !inKafka.contains(id))
                .forEach(id -> found.add("Event " + id + " is committed, and not in Kafka."));
        inKafka.stream()
                .filter(id -> !evidence.stored().contains(id))
                .forEach(id -> found.add("Event " + id + " is in Kafka, and was never committed."));
        evidence.parked().stream()
                .filter(key -> !key.startsWith(Evidence.POISON))
                .forEach(key -> found.add("An event of " + key + " is left parked."));
        evidence.slotLags()
                .forEach((slot, lag) -> expect(found, "The slot " + slot + " holds WAL", false, lag > SLOT_LAG_LIMIT));

        long reserved = 0;
        Map<String, Long> points = new HashMap<>();
        for (Map.Entry<String, Evidence.Order> entry : evidence.orders().entrySet()) {
            String id = entry.getKey();
            Evidence.Order order = entry.getValue();
            boolean confirmed = order.history().contains("CONFIRMED");
            boolean cancelled = order.history().contains("CANCELLED");
            if (!(order.stocked() ? STOCKED : UNSTOCKED).contains(order.history())) {
                found.add("Order " + id + " went through " + order.history() + ".");
            }
            expect(
                    found,
                    "Inventory's effects of order " + id,
                    !order.stocked()
                            ? List.of("REJECTED")
                            : cancelled ? List.of("RESERVED", "RELEASED") : List.of("RESERVED"),
                    evidence.effects().getOrDefault(id, List.of()));
            expect(
                    found,
                    "The events in Kafka of order " + id,
                    Stream.of(
                                    "OrderCreated",
                                    order.stocked() ? "StockReserved" : "StockRejected",
                                    confirmed ? "OrderConfirmed" : "",
                                    cancelled ? "OrderCancelled" : "")
                            .filter(type -> !type.isEmpty())
                            .sorted()
                            .toList(),
                    typesByKey.getOrDefault(id, Map.of()).values().stream()
                            .sorted()
                            .toList());
            reserved += order.stocked() && !cancelled ? order.quantity() : 0;
            if (confirmed) {
                points.merge(order.customer(), order.points(), Long::sum);
            }
        }
        expect(found, "The stock", Load.STOCK - reserved, evidence.stock());
        expect(found, "The points", points, evidence.points());
        return found;
    }

    private static void expect(List<String> found, String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            found.add(what + ": expected " + expected + ", found " + actual + ".");
        }
    }

    /** Tampers with sound evidence, and returns the kinds of tampering that go unnoticed. */
    static List<String> blindSpots(Evidence sound) {
        String order = sound.effects().entrySet().stream()
                .filter(effects -> effects.getValue().size() == 2)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The load has cancelled no order."));
        return Map.of(
                        "removed",
                        List.of("RESERVED"),
                        "doubled",
                        List.of("RESERVED", "RESERVED", "RELEASED"),
                        "swapped",
                        List.of("RELEASED", "RESERVED"))
                .entrySet()
                .stream()
                .filter(tampering -> violations(sound.withEffects(order, tampering.getValue()))
                        .isEmpty())
                .map(tampering -> "The checker misses a " + tampering.getKey() + " effect.")
                .toList();
    }
}
