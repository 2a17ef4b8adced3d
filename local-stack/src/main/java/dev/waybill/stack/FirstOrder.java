package dev.waybill.stack;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Shows that the system works: places one order and follows it to CONFIRMED. */
final class FirstOrder {
    private FirstOrder() {}

    static void place(WholeSystem system, Consumer<String> progress) {
        // Polling covers for CDC until a probe has proved it, and this order is to show the way through the WAL.
        for (ReferenceService service : List.of(system.orders(), system.inventory())) {
            boolean onCdc = Wait.until(
                    Duration.ofSeconds(60),
                    () -> service.database().count("waybill.relay where not polling and lease_until > now()") == 1);
            progress.accept(service.name()
                    + (onCdc ? " delivers through CDC" : " delivers by polling for now; see: scripts/waybill status"));
        }
        String stock = system.inventory().url() + "/stock/product-100";
        Http.Answer stocked = Http.get(stock);
        if (!stocked.ok() || stocked.json().path("available").asLong() < 2) {
            require(Http.send("PUT", stock, "{\"available\":1000000}"));
            progress.accept("stocked product-100");
        }
        String orders = system.orders().url() + "/orders";
        String id = require(
                        Http.send("POST", orders, "{\"productId\":\"product-100\",\"quantity\":2,\"amount\":249.90}"))
                .path("id")
                .asString();
        progress.accept("order " + id + " is CREATED");
        Supplier<String> status =
                () -> require(Http.get(orders + "/" + id)).path("status").asString();
        if (!Wait.until(Duration.ofSeconds(90), () -> status.get().equals("CONFIRMED"))) {
            throw new StackException("Order " + id + " is still " + status.get() + ". See: scripts/dev logs connect");
        }
        progress.accept("order " + id + " is CONFIRMED");
    }

    private static JsonNode require(Http.Answer answer) {
        if (!answer.ok()) {
            throw new StackException("A service answered " + answer.status() + ": " + answer.body());
        }
        return answer.json();
    }
}
